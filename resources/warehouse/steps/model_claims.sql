-- What the verifier made of the model's text in each run of the period.
select
    artefact,
    run_id,
    len(each(line -> 'additions')) as supported,
    coalesce(whole(line ->> 'withheld_additions'), 0) as withheld,
    len([task for task in line ->> '$.additions[*].task' if task = 'model_labels']) as labels
from files."verification/verification.json"
join artefacts on artefact = folder
where during(ran_at) and supported + withheld > 0
