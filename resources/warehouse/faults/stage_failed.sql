-- A stage failed. Its own brief says so, or else the next one says that the run never finished.
select
    run_id || component as key,
    format('The {} stage failed {}.', component, local(ran_at)) as text,
    format('It reported {}.', array_to_string(errors, ', ')) as evidence,
    coalesce(artefact, ledger) as artefact,
    true as told
from stages
where during(ran_at) and result = 'failed'
order by ran_at
