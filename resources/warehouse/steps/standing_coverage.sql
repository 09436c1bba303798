-- How far the newest brief had confirmed the mail.
select local(covered_through)[4:] as covered_through
from briefs
where published_at <= ends()
order by sequence desc
limit 1
