-- Deadlines such as 04/08 keep coming, and nothing says how to read them.
select
    format('{} deadlines could be read two ways. Say whether the day (dmy) or the month (mdy) comes first.',
        count(*)) as text,
    'cos config set date_order dmy' as command,
    max(artefact) as artefact
from findings
where during(observed_at) and list_contains(reasons, 'ambiguous_date') and setting('date_order') is null
having count(*) >= 2
