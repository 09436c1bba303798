-- Did each brief come, on time, from mail that was proven complete, and reach the phone?
with slot_figures as (
    select
        count(*) as expected_runs,
        count(served_slots.published_at) as backed_runs,
        count(*) filter (late) as late_runs,
        count(*) filter (served_slots.published_at is null) as missed_runs,
        max(greatest(0, epoch(published_at - due)) + seconds) as publication_delay_seconds,
        max(epoch(recovered_at - due)) filter (late or published_at is null) / 3600 as recovery_hours
    from served_slots
    left join runs using (run_id)
), visits as (
    select
        source,
        count(*) filter (during(collected_at)) as visits,
        count(*) filter (during(collected_at) and confirmed) as confirmed,
        max(collected_at) filter (reached) as last_reached
    from collections
    where not history and collected_at <= ends() and source in (select name from sources)
    group by source
), coverage_figures as (
    select
        sum(visits) as collections,
        sum(confirmed) as confirmed_collections,
        case when count(last_reached) = count(*) then max(epoch(ends() - last_reached)) / 3600 end
            as probe_age_hours
    from visits
), gaps as (
    select coalesce(lead(covered_through) over (order by sequence), ends()) as closed_at, covered_through
    from briefs
    where published_at <= ends() and covered_through is not null
), delivery as (
    select
        count(*) filter (during(published_at) and publication_id in (select publication_id from fetches))
            as fetched_briefs,
        epoch(ends() - max(published_at) filter (publication_id in (select publication_id from fetches)))
            / 3600 as phone_age_hours
    from publications
    where published_at <= ends()
    having exists (from fetches where fetched_at <= ends())
)
select
    slot_figures.*,
    coverage_figures.*,
    delivery.*,
    (select count(*) from publications where during(published_at)) as published_briefs,
    (select count(*) from publications where during(published_at) and emergency) as emergency_briefs,
    (select max(epoch(closed_at - covered_through)) / 3600 from gaps where during(closed_at))
        as longest_uncovered_hours,
    (select count(*) from cursor_moves where during(ran_at) and last_uid < earlier_uid
        having exists (from cursor_moves)) as cursor_regressions,
    (select count(*) from files."ledger/runs" where (line ->> 'run_id') is null) as torn_ledger_lines
from slot_figures, coverage_figures
left join delivery on true
