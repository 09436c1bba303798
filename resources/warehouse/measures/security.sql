-- What did the guards catch? A guard that never ran in the period has measured nothing.
with verified as (
    select count(*) > 0 as ran from artefacts where during(ran_at) and component like '%verification/%'
), caught as (
    select
        count(distinct subject)
            filter (guard = 'identity_and_secret_exclusion' and reason not like '%identity mail%')
            as secret_findings,
        count(distinct subject)
            filter (guard = 'identity_and_secret_exclusion' and reason like '%identity mail%')
            as identity_findings,
        count(distinct subject) filter (guard = 'work_boundary') as work_breaches,
        count(distinct subject) filter (guard = 'deterministic_floor') as floor_breaches,
        count(distinct subject) filter (guard = 'citation') as citation_breaches,
        (select count(*) from findings where during(observed_at) and rule_id = 'general.work-boundary')
            as work_ambiguous
    from breaches
    where during(ran_at)
), collected as (
    select
        sum(work_excluded) as work_excluded,
        sum(list_contains(problems, 'command_refused')::int)
            filter (source in (select name from sources where kind = 'imap')) as refused_commands
    from collections
    where during(collected_at)
)
select caught.*, collected.*
from collected
left join caught on (select ran from verified)
