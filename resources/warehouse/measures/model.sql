-- Was the model's text supported by its sources, what did it cost, and did its outages cost a brief?
with checked as (
    select
        count(*) filter (withheld_for is null) as supported_claims,
        coalesce(histogram(withheld_for), map {}) as withheld_claims,
        (select count(distinct source_id) from (
            select unnest(line ->> '$.raised[*].source_id') as source_id
            from files."verification/verification.json"
            where folder in (select artefact from artefacts where during(ran_at))
        )) as labels_added
    from claims
    where during(ran_at)
    having count(*) > 0
), calls as (
    select
        count(*) as model_calls,
        coalesce(histogram(model_usage.result) filter (model_usage.result <> 'answered'), map {})
            as failed_model_calls,
        sum(input_tokens + output_tokens) as model_tokens,
        -- A build of the personal model owes no brief.
        count(distinct run_id) filter (
            model_usage.result <> 'answered' and publication_id is null and run_id not like 'model-%'
        ) as briefs_lost_in_outages
    from model_usage
    left join runs using (run_id)
    where during(called_at)
    having count(*) > 0
)
select checked.*, calls.*
from checked
full join calls on true
