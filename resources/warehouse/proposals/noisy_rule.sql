-- One rule keeps raising what the operator then calls not important.
with shown as (select distinct item_id, unnest(source_ids) as source_id from items)
select
    format('The rule {} raised {} items that were not important. '
            || 'If it is one of your own, narrow it in config/rules.',
        rule_id, count(distinct item_id)) as text,
    '' as command,
    max(artefact) as artefact
from (
    select item_id from corrections where during(corrected_at)
    group by item_id
    having arg_max(action, corrected_at) = 'not-important'
)
join shown using (item_id)
join findings using (source_id)
group by rule_id
having count(distinct item_id) >= 3
order by rule_id
