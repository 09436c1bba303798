-- How far each IMAP folder had been read after each collection, and after the one before.
with folders as (
    select
        line ->> 'account_alias' as source,
        line ->> 'scope' as scope,
        unnest(line -> '$.position.folders.*') as cursor,
        folder as artefact
    from files."source/cursors.jsonl"
)
select
    source,
    artefact,
    ran_at,
    whole(cursor ->> 'last_uid') as last_uid,
    lag(whole(cursor ->> 'last_uid')) over (
        partition by scope, cursor ->> 'mailbox', cursor ->> 'series' order by sequence
    ) as earlier_uid
from folders
join artefacts using (artefact)
