-- A model whose text is shown makes more unsupported claims than the operator allows. Ten make a sample.
select
    task || strftime(ends(), ' %G-%m') as key,
    format('Too much of the text from {} is unsupported.', task) as text,
    format(
        'The verifier withheld {} of {} claims. To hide the rest: cos config set features.{}_visible false',
        count(withheld_for), count(*), task
    ) as evidence,
    max(artefact) filter (withheld_for is not null) as artefact,
    false as told
from claims
where during(ran_at) and setting('features.' || task || '_visible')::boolean
group by task
having count(*) >= 10 and count(withheld_for) / count(*) > setting('model.unsupported_tolerance')::double
order by task
