-- Each brief that was due in the period, with the first publication that served it.
-- A run that is a few minutes early serves a slot, and so does any before the next slot is due.
-- A run that ends a longer gap after the grace period serves none: its own brief counts that slot as missed.
with first_after as (
    select due, next_due, min(published_at) as published_at, arg_min(run_id, published_at) as run_id
    from slots
    left join publications
        on published_at <= ends()
        and (scheduled_for = slots.due
            or published_at between slots.due - interval 5 minutes and slots.next_due - interval 301 seconds)
    group by due, next_due
), matched as (
    select due, next_due, if(ends_gap, null, published_at) as published_at, if(ends_gap, null, run_id) as run_id
    from (
        select *, published_at >= due + grace() and lag(published_at is null) over (order by due) as ends_gap
        from first_after
    )
)
select
    due,
    published_at,
    run_id,
    published_at > due + grace() as late,
    (select min(published_at) from publications where published_at > due and published_at <= ends())
        as recovered_at
from matched
where published_at is not null
    or not (
        -- The timetable has been changed, and the brief before this slot promised none for it.
        exists (from briefs where briefs.published_at < due and stale_after > due + grace())
        -- It may still be on its way.
        or due > ends() - least(grace(), interval 15 minutes)
        or exists (from runs where result = 'unpublished' and ran_at >= due and ran_at < next_due
            and still_running(ran_at))
    )
