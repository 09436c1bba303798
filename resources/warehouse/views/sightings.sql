-- Each record that a collector met, and whether it was stored, a duplicate, or left out as work.
select
    line ->> 'outcome' as outcome,
    nullif(line ->> 'source_id', '') as source_id,
    folder as artefact
from files."source/sightings.jsonl"
where (line ->> 'outcome') is not null
