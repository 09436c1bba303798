-- Each self-evaluation.
select
    line ->> 'evaluation_id' as evaluation_id,
    line ->> 'period' as period,
    instant(line ->> 'since') as since,
    instant(line ->> 'at') as evaluated_at,
    try_cast(line ->> 'healthy' as boolean) as healthy,
    line ->> '$.faults[*].code' as faults,
    texts(line -> 'summary') as summary,
    line ->> 'version' as version,
    line ->> 'rules_hash' as rules_hash,
    line ->> 'artefact' as artefact
from files."ledger/evaluations"
where (line ->> 'evaluation_id') is not null
order by evaluated_at
