-- What each brief said of itself: its headline, its counts, and how far mail was confirmed.
select
    line ->> 'publication_id' as publication_id,
    whole(line ->> 'sequence') as sequence,
    instant(line ->> 'published_at') as published_at,
    line ->> 'headline' as headline,
    whole(line ->> '$.counts.act') as act,
    whole(line ->> '$.counts.review') as review,
    whole(line ->> '$.counts.note') as note,
    whole(line ->> '$.counts.warnings') as warnings,
    instant(line ->> 'covered_through') as covered_through,
    instant(line ->> 'stale_after') as stale_after,
    folder as artefact
from files."briefs/publication.json"
where folder in (select artefact from publications)
order by sequence
