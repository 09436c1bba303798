-- For each collection: what the providers counted, what the collector says it stored, and what is there.
with reported as (
    select artefact, min(collected_at) as collected_at, sum(stored) as claimed
    from collections
    where during(collected_at)
    group by artefact
), counted as (
    select
        *,
        (select coalesce(sum(second_count), 0) from proofs where artefact = reported.artefact) as provider,
        (select coalesce(sum(first_count), 0) from proofs where artefact = reported.artefact) as accounted,
        (select count(*) from envelopes where artefact = reported.artefact) as found,
        (select count(*) from sightings
            where artefact = reported.artefact
                and outcome = 'stored'
                and source_id not in (select source_id from envelopes)) as absent
    from reported
)
select *, claimed <> found or absent > 0 as mismatched from counted
