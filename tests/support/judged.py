"""One message, judged by the packaged rules. It is sent on Monday 9 March 2026."""

from datetime import date
from functools import cache

from fixtures.labelled import Case
from resources.language_packs import date_reader
from resources.rule_packs import email_judge
from rules.email.judge import EmailJudge
from rules.records.settings import Settings

SENT_ON = date(2026, 3, 9)
FRIEND = "Ola Berg <ola.berg@home.example>"


@cache
def packaged_judge():
    return email_judge(Settings())[0]


def with_points(**tables):
    """The packaged judge, with some of its scorer replaced."""
    judge = packaged_judge()
    pack = judge.pack.model_copy(update={"scorer": judge.pack.scorer.model_copy(update=tables)})
    return EmailJudge(pack, judge._vocabulary, date_reader(), Settings(), judge.hash)


def case(text, subject="Hello", sender="Brook Energy <service@brook.example>", **more):
    sent = f"{SENT_ON}T09:00:00Z"
    return Case(id="case", sender=sender, subject=subject, sent=sent, text=text, expect="act", **more)


def envelope(text, *args, content=None, **more):
    made = case(text, *args, **more).envelope()
    return made.model_copy(update={"content": made.content.model_copy(update=content or {})})


def judged(text, *args, judge=None, today=SENT_ON, **more):
    return (judge or packaged_judge()).judge(envelope(text, *args, **more), today)


def rule_ids(finding):
    return [match.rule_id for match in finding.matched_evidence]
