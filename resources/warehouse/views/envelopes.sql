-- Each stored message, without its text.
with parsed as (
    select folder, unnest(from_json(line, '{
        "source_id": "text", "provider": "text", "account_alias": "text",
        "observed_at": "timestamptz", "received_at": "timestamptz", "source_time": "timestamptz",
        "source_locator": {"mailbox": "text"}, "content_hash": "text", "sensitivity": ["text"],
        "content": {
            "from": "text", "sender_name": "text", "subject": "text", "withheld": "text",
            "attachment_references": [{"filename": "text"}]
        }
    }'))
    from files."source/envelopes.jsonl"
)
select
    source_id,
    provider,
    account_alias as source,
    source_locator.mailbox as folder,
    source_time as sent_at,
    received_at,
    observed_at,
    content."from" as sender,
    content.sender_name as sender_name,
    content.subject as subject,
    [file.filename for file in content.attachment_references] as attachments,
    content.withheld as withheld,
    sensitivity,
    content_hash,
    parsed.folder as artefact
from parsed
where source_id is not null
order by observed_at, received_at, source_id
