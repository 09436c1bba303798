-- Each open item of each brief in the period, set against the brief before.
select
    shown.item_id,
    earlier.item_id is not null
        and (shown.visibility, shown.title, shown.due, shown.amount, shown.source_ids)
            is not distinct from
            (earlier.visibility, earlier.title, earlier.due, earlier.amount, earlier.source_ids)
        as unchanged,
    earlier.item_id is null and not exists (
        from findings
        join artefacts using (artefact)
        where list_contains(shown.source_ids, source_id) and ran_at = shown.published_at
    ) and shown.sequence - 1 in (select sequence from briefs) as without_new_evidence
from items as shown
left join items as earlier
    on earlier.item_id = shown.item_id and earlier.sequence = shown.sequence - 1 and not earlier.upcoming
where not shown.upcoming and during(shown.published_at)
