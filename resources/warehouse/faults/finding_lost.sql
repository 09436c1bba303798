-- The rules found something to act on or review, and it was lowered or dropped before the brief.
select
    artefact as key,
    'Something that the rules found did not reach a brief.' as text,
    format('Findings lost: {}, such as {}.', count(*), min(finding_id)) as evidence,
    artefact,
    false as told
from carried_findings
where not preserved
group by artefact
order by artefact
