-- The two independent counts of each folder, at each visit.
with listed as (
    select line, folder, unnest(each(line -> 'proofs')) as proof
    from files."source/reports.jsonl"
)
select
    line ->> 'source' as source,
    instant(line ->> 'collected_at') as collected_at,
    proof ->> 'place' as place,
    proof ->> '$.first.method' as first_method,
    whole(proof ->> '$.first.count') as first_count,
    proof ->> '$.second.method' as second_method,
    whole(proof ->> '$.second.count') as second_count,
    first_count = second_count and (proof ->> '$.first.digest') = (proof ->> '$.second.digest') as agreed,
    folder as artefact
from listed
order by collected_at, source, place
