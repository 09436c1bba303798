-- Each stage that fell short in the same way in three runs or more.
select component, error, count(distinct run_id) as runs, arg_max(coalesce(artefact, ledger), ran_at) as artefact
from (select *, unnest(errors) as error from stages where during(ran_at) and result in ('failed', 'partial'))
-- A partial brief only repeats what the other stages reported.
where not (component = 'briefs' and result = 'partial')
group by component, error
having count(distinct run_id) >= 3
