-- Each published brief, from its receipt. `warnings` holds the codes of those at its top.
select
    line ->> 'publication_id' as publication_id,
    whole(line ->> 'sequence') as sequence,
    line ->> '$.run.run_id' as run_id,
    instant(line ->> '$.run.at') as published_at,
    line ->> '$.run.trigger' as trigger,
    instant(line ->> '$.run.scheduled_for') as scheduled_for,
    try_cast(line ->> 'coverage_confirmed' as boolean) as coverage_confirmed,
    try_cast(line ->> 'emergency' as boolean) as emergency,
    texts(line -> 'warnings') as warnings,
    line ->> 'brief_path' as brief_path,
    line ->> 'brief_sha256' as brief_sha256,
    line ->> '$.artefact.path' as artefact
from files."ledger/publications"
where (line ->> 'publication_id') is not null
order by sequence
