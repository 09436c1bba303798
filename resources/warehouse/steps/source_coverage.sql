-- How well each source was covered in the period, including one that was never visited.
select
    coalesce(source, name) as source,
    count(collected_at) as collections,
    count(*) filter (confirmed) as confirmed,
    coalesce(sum(stored), 0) as stored,
    coalesce(sum(work_excluded), 0) as work_excluded,
    max(collected_at) filter (confirmed) as confirmed_through
from (from collections where during(collected_at) and not history)
full join sources on name = source
group by 1
order by 1
