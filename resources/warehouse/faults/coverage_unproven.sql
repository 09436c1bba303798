-- A collection is not proven complete: the source refused or failed, or its two counts disagree.
with disagreements as (
    select
        artefact,
        source,
        first(format('{} gave {}; {} gave {}{}.', first_method, first_count, second_method,
            if(first_count = second_count, 'a different ', ''), second_count) order by place) as counts
    from proofs
    where not agreed
    group by artefact, source
)
select
    artefact || source as key,
    format('The collection of "{}" {} is not proven complete.', source, local(collected_at)) as text,
    concat_ws(
        ' ',
        if(len(problems) > 0, format('It reported {}.', array_to_string(problems, ', ')), null),
        'Of its two counts, ' || counts,
        if(len(problems) = 0 and counts is null, 'It gave no second count.', null)
    ) as evidence,
    artefact,
    -- Every later brief either says that coverage is unconfirmed, or has proven the gap closed.
    exists (from publications where published_at >= collected_at) as told
from collections
left join disagreements using (artefact, source)
where during(collected_at) and not confirmed and not history
order by collected_at
