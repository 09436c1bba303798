-- The stored, redacted text of each message. Join it to `envelopes` by `source_id`.
select line ->> 'source_id' as source_id, line ->> '$.content.text' as text, folder as artefact
from files."source/envelopes.jsonl"
where (line ->> 'source_id') is not null
