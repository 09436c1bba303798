"""The names of the files inside each stage's run folder."""

ENVELOPES = "envelopes.jsonl"
SIGHTINGS = "sightings.jsonl"
REPORTS = "reports.jsonl"
CURSORS = "cursors.jsonl"

FINDINGS = "findings.jsonl"
CANDIDATES = "candidates.jsonl"
VERIFICATION = "verification.json"
SURVEY = "survey.json"
HOLDINGS = "holdings.jsonl"

BRIEF_TEXT = "brief.txt"
BRIEF_MARKDOWN = "brief.md"
BRIEF_STRUCTURE = "brief.json"
PUBLICATION = "publication.json"
STANDING = "standing.json"
EVIDENCE = "evidence.jsonl"
NOTES = "notes.jsonl"

DIAGNOSTIC = "diagnostic.json"

EVALUATION = "evaluation.json"
REPORT_TEXT = "report.txt"
REPORT_PAGE = "report.html"
