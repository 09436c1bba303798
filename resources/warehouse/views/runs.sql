-- Each run. Its result is completed, partial (it published, but a stage fell short) or unpublished.
with attempts as (
    select
        run_id,
        min(ran_at) as ran_at,
        any_value(trigger) as trigger,
        any_value(scheduled_for) as scheduled_for,
        bool_or(component like 'history/%') as history,
        bool_or(result in ('partial', 'failed')) as fell_short,
        list_sort(list_distinct(flatten(list(errors)))) as errors,
        round(sum(seconds), 3) as seconds,
        any_value(ledger) as ledger
    from stages
    where component not like 'apart/%'
    group by run_id
)
select
    run_id,
    ran_at,
    trigger,
    scheduled_for,
    case
        when publication_id is null and not history then 'unpublished'
        when fell_short then 'partial'
        else 'completed'
    end as result,
    errors,
    seconds,
    history,
    publication_id,
    ledger
from attempts
left join (select run_id, arg_max(publication_id, sequence) as publication_id from publications group by run_id)
    using (run_id)
order by ran_at, run_id
