-- The same stage keeps falling short in the same way. Each of those briefs has said so.
select
    component || error as key,
    format('The {} stage keeps reporting {}.', component, error) as text,
    format('It did in {} runs. Run: cos doctor', runs) as evidence,
    artefact,
    true as told
from repeated_failures
order by key
