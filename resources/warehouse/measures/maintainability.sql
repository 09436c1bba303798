-- What does it cost to keep running?
select
    median(seconds) as median_run_seconds,
    max(seconds) as longest_run_seconds,
    count(*) filter (result = 'unpublished' and not still_running(ran_at)) as unpublished_runs,
    (select count(*) from stages where during(ran_at) and result = 'failed') as failed_stages,
    (select count(*) from repeated_failures) as repeated_failures
from runs
where during(ran_at) and not history
