-- Each visit to each source. It is confirmed if the source was reached and every pair of counts agrees.
select
    line ->> 'source' as source,
    instant(line ->> 'collected_at') as collected_at,
    (line ->> 'probe') <> '' as reached,
    reached
        and len(each(line -> 'problems')) = 0
        and len(each(line -> 'proofs')) > 0
        and (line ->> '$.proofs[*].first.count') = (line ->> '$.proofs[*].second.count')
        and (line ->> '$.proofs[*].first.digest') = (line ->> '$.proofs[*].second.digest') as confirmed,
    coalesce(whole(line ->> '$.counts.stored'), 0) as stored,
    coalesce(whole(line ->> '$.counts.duplicate'), 0) as duplicates,
    coalesce(whole(line ->> '$.counts.work'), 0) as work_excluded,
    line ->> '$.problems[*].code' as problems,
    folder like 'artefacts/history/%' as history,
    folder as artefact
from files."source/reports.jsonl"
where (line ->> 'source') is not null
order by collected_at, source
