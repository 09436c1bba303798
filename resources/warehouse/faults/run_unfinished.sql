-- A run stopped without a brief, and none has been published since.
select
    run_id as key,
    format('The run that began {} published no brief.', local(ran_at)) as text,
    'It was stopped, or could write nothing. Run: cos doctor' as evidence,
    ledger as artefact,
    false as told
from runs
where during(ran_at)
    and result = 'unpublished'
    and not still_running(ran_at)
    and not exists (from publications where published_at between ran_at and ends())
order by ran_at
