-- Each start and each end of a stage, from the run ledger.
select
    line ->> 'run_id' as run_id,
    instant(line ->> 'at') as ran_at,
    line ->> 'trigger' as trigger,
    instant(line ->> 'scheduled_for') as scheduled_for,
    line ->> 'component' as component,
    line ->> 'result' as result,
    texts(line -> 'errors') as errors,
    line ->> '$.warning.text' as warning,
    try_cast(line ->> 'seconds' as double) as seconds,
    line ->> '$.artefact.path' as artefact,
    file as ledger
from files."ledger/runs"
where (line ->> 'run_id') is not null
