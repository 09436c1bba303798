-- Each piece of model text that the verifier checked. One that was withheld has the reason, and no text.
with checked as (
    select folder, unnest(each(line -> 'additions') || each(line -> 'withheld')) as claim
    from files."verification/verification.json"
)
select
    run_id,
    ran_at,
    claim ->> 'source_id' as source_id,
    claim ->> 'task' as task,
    claim ->> 'text' as text,
    claim ->> 'reason' as withheld_for,
    artefact
from checked
join artefacts on artefact = folder
order by ran_at, source_id
