-- A brief was due, and none came before the next was due.
select
    due::varchar as key,
    format('The brief due {} was not published.', local(due)) as text,
    if(
        recovered_at is null,
        format('None had come by {}. If the machine was on, run: cos doctor', local(ends())[4:]),
        format('The next brief came {}.', local(recovered_at))
    ) as evidence,
    'ledger/publications.jsonl' as artefact,
    exists (from publications where published_at = recovered_at and list_contains(warnings, 'missed_runs'))
        as told
from served_slots
where published_at is null
order by due
