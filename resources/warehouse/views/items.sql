-- Each item in each brief. For what is open now, take the highest `sequence`.
with listed as (
    select line, folder, false as upcoming, unnest(each(line -> 'items')) as item
    from files."briefs/publication.json"
    union all
    select line, folder, true as upcoming, unnest(each(line -> 'upcoming')) as item
    from files."briefs/publication.json"
)
select
    item ->> 'id' as item_id,
    whole(line ->> 'sequence') as sequence,
    instant(line ->> 'published_at') as published_at,
    item ->> 'domain' as domain,
    item ->> 'visibility' as visibility,
    upcoming,
    item ->> 'title' as title,
    try_cast(item ->> 'due' as date) as due,
    item ->> 'amount' as amount,
    item ->> 'currency' as currency,
    texts(item -> 'reasons') as reasons,
    item ->> '$.sources[*].source_id' as source_ids,
    folder as artefact
from listed
where folder in (select artefact from publications)
order by sequence, item_id
