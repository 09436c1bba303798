-- A phone that used to send receipts has fetched no brief for a day, and at least two have waited for it.
with last_fetch as (
    select max(sequence) as sequence, max(fetched_at) as fetched_at
    from fetches
    join publications using (publication_id)
    where fetched_at <= ends()
)
select
    last_fetch.sequence::varchar as key,
    format('No phone has fetched a brief since {}.', local(fetched_at)[4:]) as text,
    format('{} briefs were published after that. Open the phone''s script, or run: cos doctor', count(*))
        as evidence,
    arg_max(artefact, publications.sequence) as artefact,
    false as told
from last_fetch
join publications on publications.sequence > last_fetch.sequence and published_at <= ends()
where setting('phone.drop')::boolean
group by last_fetch.sequence, fetched_at
having count(*) >= 2 and min(published_at) <= ends() - interval 24 hours
