-- Each time that a guard fired, and on what.
with guards as (
    select line, folder, unnest(json_keys(line, '$.summary.guards')) as guard
    from files."*/manifest.json"
), fired as (
    select line, folder, guard, unnest(each(line -> '$.summary.guards' -> guard)) as breach
    from guards
)
select
    line ->> '$.run.run_id' as run_id,
    instant(line ->> '$.run.at') as ran_at,
    guard,
    breach ->> 'subject' as subject,
    breach ->> 'reason' as reason,
    folder as artefact
from fired
order by ran_at, guard, subject
