-- What the rules made of each message. One that was judged twice has its later finding.
with parsed as (
    select folder, unnest(from_json(line, '{
        "finding_id": "text", "source_id": "text", "domain": "text", "observed_at": "timestamptz",
        "visibility": "text", "kind": "text", "rule_id": "text", "rule_version": "text",
        "reason_codes": ["text"], "title": "text", "due": "date", "amount": "text", "currency": "text",
        "source_citation": {"from": "text", "subject": "text"}
    }'))
    from files."rules/findings.jsonl"
)
select
    finding_id,
    source_id,
    domain,
    observed_at,
    visibility,
    kind,
    rule_id,
    rule_version,
    reason_codes as reasons,
    source_citation."from" as sender,
    source_citation.subject as subject,
    title,
    due,
    amount,
    currency,
    folder as artefact
from parsed
where finding_id is not null
qualify row_number() over (partition by finding_id order by folder desc) = 1
order by observed_at, finding_id
