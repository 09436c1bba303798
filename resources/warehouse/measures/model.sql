-- Was the model's text supported by its sources, what did it cost, and did its outages cost a brief?
with claims as (
    select sum(supported) as supported_claims, sum(withheld) as withheld_claims, sum(labels) as labels_added
    from model_claims
), calls as (
    select
        count(*) as model_calls,
        count(*) filter (model_usage.result <> 'answered') as failed_model_calls,
        sum(input_tokens + output_tokens) as model_tokens,
        count(distinct run_id) filter (model_usage.result <> 'answered' and publication_id is null)
            as briefs_lost_in_outages
    from model_usage
    left join runs using (run_id)
    where during(called_at)
    having count(*) > 0
)
select claims.*, calls.*
from claims
left join calls on true
