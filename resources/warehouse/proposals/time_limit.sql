-- A stage has used most of the time that it is allowed.
with limits (stage, name) as (
    values ('source', 'collector_seconds'), ('rules', 'rules_seconds'),
        ('candidates', 'enricher_seconds'), ('verification', 'verifier_seconds')
)
select
    format('The {} stage took {:.0f} of its {} seconds.', stage, max(seconds), allowed) as text,
    format('cos config set limits.{} {}', name, allowed * 2) as command,
    arg_max(coalesce(artefact, ledger), seconds) as artefact
from stages
join (select *, setting('limits.' || name)::int as allowed from limits) on starts_with(component, stage || '/')
where during(ran_at)
group by stage, name, allowed
having max(seconds) > 0.8 * allowed
order by stage
