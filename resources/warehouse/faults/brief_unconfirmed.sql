-- A brief could not confirm its mail, though no collection or stage of its run gives the cause.
select
    publication_id as key,
    format('The brief published {} could not confirm its mail.', local(published_at)) as text,
    format('It warned of {}.', array_to_string(warnings, ', ')) as evidence,
    artefact,
    true as told
from publications
where during(published_at)
    and not coverage_confirmed
    and published_at not in (select collected_at from collections where not confirmed)
    and run_id not in (select run_id from stages where result = 'failed')
order by sequence
