-- A guard stopped something on its way to the brief. Proofs and hashes are checked elsewhere.
select
    run_id || guard as key,
    format('The {} guard fired {}.', replace(guard, '_', ' '), local(ran_at)) as text,
    format('Breaches: {}. The first: {}.', count(distinct subject), rtrim(min(reason), '.')) as evidence,
    max(artefact) as artefact,
    run_id in (select run_id from publications where len(warnings) > 0) as told
from breaches
where during(ran_at) and guard not in ('absence_proof', 'artefact_existence')
group by run_id, ran_at, guard
order by ran_at, guard
