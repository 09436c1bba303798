-- Each fact that you asked cos to remember, and whether it is current, superseded or forgotten.
with parsed as (
    select unnest(from_json(line, '{
        "fact_id": "text", "domain": "text", "recorded_at": "timestamptz", "statement": "text",
        "source": {"kind": "text", "source_id": "text"}, "dates": [{"role": "text", "days": ["date"]}],
        "supersedes": ["text"], "contradicts": ["text"], "retracts": ["text"]
    }'))
    from files."ledger/facts"
)
select
    fact_id,
    domain,
    case
        when fact_id in (select unnest(retracts) from parsed) then 'forgotten'
        when fact_id in (select unnest(supersedes) from parsed) then 'superseded'
        else 'current'
    end as state,
    statement,
    list_min([dated.days[1] for dated in dates if dated.role <> 'past']) as day,
    recorded_at,
    parsed.source.kind as source_kind,
    parsed.source.source_id as source_id,
    supersedes,
    contradicts
from parsed
where fact_id is not null and statement <> ''
order by recorded_at, fact_id
