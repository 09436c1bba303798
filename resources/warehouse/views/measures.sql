-- Each figure of each self-evaluation. One without a value has the reason in `not_measured`.
with listed as (
    select line, unnest(each(line -> 'measures')) as measure
    from files."ledger/evaluations"
)
select
    line ->> 'evaluation_id' as evaluation_id,
    line ->> 'period' as period,
    instant(line ->> 'at') as evaluated_at,
    measure ->> 'group' as topic,
    measure ->> 'name' as name,
    try_cast(measure ->> 'value' as double) as value,
    measure ->> 'not_measured' as not_measured
from listed
order by evaluated_at
