-- Each act or review finding of a live run that published, and what became of it on its way to a brief.
with verified as (
    select line ->> 'finding_id' as finding_id, max(rank_of(line ->> 'visibility')) as rank
    from files."verification/findings.jsonl"
    group by all
), recorded as (
    select line ->> '$.finding.finding_id' as finding_id, max(rank_of(line ->> '$.finding.visibility')) as rank
    from files."briefs/evidence.jsonl"
    group by all
)
select
    finding_id,
    findings.artefact,
    -- An emergency brief is built without the verifier, and says so itself.
    (emergency or coalesce(verified.rank, 0) >= rank_of(visibility))
        and (coalesce(recorded.rank, 0) >= rank_of(visibility)
            or source_id in (select unnest(source_ids) from items)) as preserved
from findings
join artefacts using (artefact)
join publications using (run_id)
left join verified using (finding_id)
left join recorded using (finding_id)
where visibility <> 'note' and during(ran_at) and component not like 'history/%'
