-- A collection holds other messages than it says it took from the provider.
select
    artefact as key,
    format('The mail stored {} does not match what was collected.', local(collected_at)) as text,
    format('The collector counted {} new, storage holds {}, and {} that it named are absent. Run: cos verify',
        claimed, found, absent) as evidence,
    artefact,
    false as told
from stored_counts
where mismatched
order by collected_at
