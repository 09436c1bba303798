-- What each model used in the period. The costs stay text, so that they can be added exactly.
select
    model,
    currency,
    count(*) as calls,
    coalesce(sum(input_tokens), 0) as input_tokens,
    coalesce(sum(output_tokens), 0) as output_tokens,
    count(*) filter (estimated) as estimated_calls,
    list(coalesce(cost, '0')) as costs
from model_usage
where during(called_at)
group by model, currency
order by model, currency
