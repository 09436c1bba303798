-- Each of the operator's days in the period, from that of the home's first run.
with calendar as (
    select unnest(generate_series(
        wall_clock(greatest(starts() + interval 1 second, began()))::date,
        wall_clock(ends())::date,
        interval 1 day
    ))::date as day
    where began() <= ends()
), ran as (
    select
        wall_clock(ran_at)::date as day,
        count(*) as runs,
        count(*) filter (result <> 'completed') as short_runs,
        median(seconds) as run_seconds
    from runs
    where during(ran_at) and not history
    group by day
), published as (
    select
        wall_clock(publications.published_at)::date as day,
        count(*) as briefs,
        count(*) filter (coverage_confirmed) as confirmed,
        sum(len(publications.warnings)) as warnings,
        arg_max(act + review, publications.sequence) as open_items
    from publications
    left join briefs using (publication_id)
    where during(publications.published_at)
    group by day
), scheduled as (
    select wall_clock(due)::date as day, count(*) as due, count(*) - count(published_at) as missed
    from served_slots
    group by day
), collected as (
    select wall_clock(collected_at)::date as day, sum(stored) as messages
    from collections
    where during(collected_at) and not history
    group by day
), called as (
    select wall_clock(called_at)::date as day, sum(input_tokens + output_tokens) as tokens
    from model_usage
    where during(called_at)
    group by day
)
select
    day,
    coalesce(due, 0) as due,
    coalesce(missed, 0) as missed,
    coalesce(runs, 0) as runs,
    coalesce(short_runs, 0) as short_runs,
    coalesce(briefs, 0) as briefs,
    coalesce(confirmed, 0) as confirmed,
    coalesce(warnings, 0) as warnings,
    coalesce(messages, 0) as messages,
    coalesce(tokens, 0) as tokens,
    open_items,
    run_seconds
from calendar
left join ran using (day)
left join published using (day)
left join scheduled using (day)
left join collected using (day)
left join called using (day)
order by day
