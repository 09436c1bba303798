-- Did all that the rules found reach a brief, and how much of each brief was news?
select
    (select count(*) from findings where during(observed_at)) as messages_judged,
    (select count(*) from carried_findings) as visible_findings,
    (select count(*) from carried_findings where not preserved) as lost_findings,
    -- A date that had to be given, or a sender that had to be named, is something that the rules missed.
    count(*) filter (action in ('due', 'always')) as corrections_of_misses,
    count(*) filter (action = 'not-important') as corrections_of_false_alarms,
    (select count(*) from item_showings) as items_shown,
    (select count(*) from item_showings where unchanged) as items_repeated,
    (select count(*) from item_showings where without_new_evidence) as items_without_new_evidence
from corrections
where during(corrected_at)
