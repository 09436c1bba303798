-- Each booked line of your statements, money in positive. One that two formats word differently is there twice.
with parsed as (
    select folder, unnest(from_json(line, '{
        "source_id": "text", "account_alias": "text",
        "content": {
            "day": "date", "amount": "text", "currency": "text", "description": "text", "account": "text",
            "digest": "text", "lines": ["text"]
        }
    }'))
    from files."source/envelopes.jsonl"
    where folder like 'artefacts/source/finance/%'
),
-- A file is read again when its date order or currency is set, and only its last reading holds.
exports as (
    select content.lines as lines
    from parsed
    where content.digest is not null
    qualify rank() over (partition by content.digest order by folder desc) = 1
)
select
    source_id,
    account_alias as source,
    nullif(content.account, '') as account,
    content.day as day,
    content.amount as amount,
    content.currency as currency,
    content.description as description,
    folder as artefact
from parsed
where source_id in (select unnest(lines) from exports)
qualify row_number() over (partition by source_id order by folder desc) = 1
order by day, source_id
