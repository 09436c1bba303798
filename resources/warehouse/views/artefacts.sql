-- Each run folder, from its manifest.
select
    folder as artefact,
    line ->> 'component' as component,
    coalesce(whole(line ->> '$.previous.sequence'), 0) + 1 as sequence,
    line ->> '$.run.run_id' as run_id,
    instant(line ->> '$.run.at') as ran_at,
    line ->> '$.summary.result' as result,
    try_cast(line ->> 'seconds' as double) as seconds,
    try_cast(line -> '$.summary.counts' as map(varchar, bigint)) as counts,
    texts(line -> '$.summary.errors') as errors,
    line ->> '$.inputs[*].path' as inputs,
    line ->> 'version' as version,
    line ->> '$.summary.rules_hash' as rules_hash,
    line ->> '$.summary.config_hash' as config_hash,
    line ->> '$.summary.model' as model
from files."*/manifest.json"
where (line ->> 'component') is not null
order by ran_at, component
