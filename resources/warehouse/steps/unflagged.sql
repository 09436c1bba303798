-- The period's notes, shuffled, with each sender once before any is taken twice.
select source_id, sender, subject, artefact
from (select *, md5(source_id || ends()) as lot from findings)
where during(observed_at)
    and visibility = 'note'
    and domain <> 'memory'
    and kind not in ('sent', 'junk', 'record')
    and source_id not in (select subject from breaches)
order by row_number() over (partition by sender order by lot), lot
limit 100
