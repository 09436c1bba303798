-- Each time that a phone said it had fetched a brief, including receipts that no run has taken in yet.
select
    line ->> 'publication_id' as publication_id,
    line ->> 'client' as client,
    instant(line ->> 'at') as fetched_at
from files."ledger/fetches"
where (line ->> 'publication_id') is not null
union all
select
    line ->> 'publication_id',
    coalesce(line ->> 'client', 'unknown'),
    try_strptime(parse_filename(file)[:15], '%Y%m%dT%H%M%S')::timestamptz
from files."drop/receipts"
where (line ->> 'publication_id') is not null
order by fetched_at
