-- A brief that is usually late or missed is due while the machine is off.
select
    format(
        'The {} brief was late or missed {} times in {}. '
            || 'In config/schedules.toml, move it to when the machine is on.',
        strftime(wall_clock(due), '%H:%M'), count(*) filter (late is not false), count(*)
    ) as text,
    '' as command,
    'ledger/publications.jsonl' as artefact
from served_slots
group by strftime(wall_clock(due), '%H:%M')
having count(*) filter (late is not false) >= greatest(4, count(*) / 2)
order by text
