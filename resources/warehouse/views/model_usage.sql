-- Each request that was sent to a model server, whatever came of it.
select
    line ->> 'call_id' as call_id,
    line ->> 'run_id' as run_id,
    instant(line ->> 'at') as called_at,
    line ->> 'source_id' as source_id,
    line ->> 'model' as model,
    line ->> 'result' as result,
    whole(line ->> 'input_tokens') as input_tokens,
    whole(line ->> 'output_tokens') as output_tokens,
    try_cast(line ->> 'estimated' as boolean) as estimated,
    line ->> 'cost' as cost,
    line ->> 'currency' as currency,
    try_cast(line ->> 'seconds' as double) as seconds
from files."ledger/model-usage"
where (line ->> 'call_id') is not null
