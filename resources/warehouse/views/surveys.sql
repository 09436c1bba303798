-- Each verified survey of a domain: the titles of its findings, and the lines and questions that it offered.
with parsed as (
    select folder, unnest(from_json(line, '{
        "day": "date", "findings": [{"title": "text"}], "bulletins": [{"lines": ["text"]}],
        "questions": [{"text": "text"}]
    }'))
    from files."verification/survey.json"
)
select
    split_part(folder, '/', 3) as domain,
    day,
    [finding.title for finding in findings] as findings,
    flatten([bulletin.lines for bulletin in bulletins]) as bulletins,
    [question.text for question in questions] as questions,
    folder as artefact
from parsed
where day is not null
order by day, folder
