-- Each change in the state of a message, as `cos receipts` lists them.
select
    line ->> 'receipt_id' as receipt_id,
    line ->> 'message_id' as message_id,
    line ->> 'from' as sender,
    line ->> 'state' as state,
    line ->> 'state_detail' as detail,
    instant(line ->> 'created_at') as created_at,
    line ->> 'actor' as actor,
    nullif(line ->> 'item_id', '') as item_id,
    line ->> 'tier' as tier
from files."ledger/message-receipts"
where (line ->> 'receipt_id') is not null
