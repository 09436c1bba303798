-- Each correction that you made to an item. An undo is one more of them.
select
    line ->> 'item_id' as item_id,
    line ->> 'action' as action,
    try_cast(line ->> 'day' as date) as day,
    instant(line ->> 'at') as corrected_at,
    line ->> 'via' as via
from files."ledger/corrections"
where (line ->> 'item_id') is not null
