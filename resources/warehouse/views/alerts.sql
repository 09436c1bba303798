-- Each warning that was left for the next brief from outside a run.
select instant(line ->> 'at') as raised_at, line ->> '$.notice.code' as code, line ->> '$.notice.text' as text
from files."ledger/inbox"
where (line ->> 'kind') = 'alert'
