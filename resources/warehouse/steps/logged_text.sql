-- All free text that was logged in the period, with the file that holds it.
select ledger as artefact, warning as text from stages where during(ran_at) and warning is not null
union
select 'ledger/inbox.jsonl', text from alerts where during(raised_at) and text is not null
union
select file, unnest(line ->> '$.summary.warnings[*].text') from files."*/manifest.json"
union
select file, unnest(line ->> '$.problems[*].text') from files."source/reports.jsonl"
union
select file, line ->> 'cause' from files."*/diagnostic.json" where (line ->> 'cause') is not null
