"""What a memo raises, what it leaves in memory, and what it leaves to be asked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from rules.dates import DateReader
from rules.day_wording import spelt
from rules.horizons import standing
from rules.memory.fact import Testimony
from rules.memory.words import Words
from rules.plain_text import one_line
from rules.records.base import Notice, Visibility, sha256
from rules.records.finding import Finding, Kind
from rules.records.settings import Settings
from rules.surveyor import RETIRED_RULE, plain_finding
from rules.voice import phrases as p
from rules.voice.memo import VOICE, MemoEnvelope
from rules.voice.sorting import Sort
from rules.voice.splitter import Splitter, Statement

_VERSION = "voice-v2"
_RULES = {
    "memo_read": "The memo was read.",
    "spoken_task": "In a memo, you said that you have to do something.",
    "spoken_bill": "In a memo, you said that you have to pay something.",
    "spoken_legal_date": "In a memo, you gave a legal or immigration date.",
    "spoken_deadline": "In a memo, you said that something expires or falls due.",
    "spoken_appointment": "In a memo, you gave the day of an appointment.",
}
_MOST_QUESTIONS = 2  # of one memo
_OLD = 30  # days, from which a memo that is found late raises only what is still current
_PAYING = p.pattern(r"\b(?:pay|repay|owe|transfer|settle|top up)\b(?! (?:attention|a visit))")
_CHARGE = p.pattern(r"\b(?:bill|invoice|rent|fine|fees?|rates|premium|instal+ment|mortgage|rego|payment)\b")
_GOES_TO = p.pattern(
    r"(?:be (?:at|there)|go to|see|meet|attend)\b|.*\bappointment (?:is )?(?:with|on|at|tomorrow)\b"
)
_APPLYING = p.pattern(r"\b(?:renew|apply|lodge|extend)\b")
_ARRANGING = p.pattern(rf"{p.VERB}\b")
_PRESSING = p.pattern(
    r"(?<!not )(?<!n't )\b(?:urgent(?:ly)?|asap|as soon as possible|right away|immediately|overdue)\b"
)
_HESITATION = p.pattern(rf"\b{p.HESITATION}\b,? ")
_DANGLING = p.pattern(r",? (?:it|that)(?:['’]?s| is) due$")
_YEARLY = p.pattern(r"\b(?:birthday|anniversary)\b")
_LEDGERS = {Sort.DECISION: "decisions", Sort.SAVED: "learning", Sort.REFLECTION: "journal"}
_ENGLISH = p.pattern(r"\b(?:the|to|and|i|my|is|of|for|it|on|by|that|you|with|at|this|we)\b")


@dataclass(frozen=True)
class MemoJudge:
    settings: Settings
    reader: DateReader
    words: Words

    @property
    def hash(self) -> str:
        return sha256(f"{_VERSION} {self.settings.date_order} {self.settings.horizons.model_dump_json()}")

    def describe(self, rule_id: str) -> str:
        return _RULES.get(rule_id, RETIRED_RULE)

    def statements(self, envelope: MemoEnvelope) -> list[Statement]:
        memo = envelope.content
        return Splitter(self.reader, memo.recorded_at.date(), self.settings.date_order).split(
            memo.transcript.passages
        )

    def judge(self, envelope: MemoEnvelope, today: date) -> Finding:
        """A memo that raises nothing is a note, so that the brief shows that it was heard."""
        kind = Kind.RECORD if any(each.sort.raises for each in self._current(envelope)) else Kind.NOTE
        return plain_finding(envelope, VOICE, _VERSION, "memo_read", kind, envelope.content.name)

    def findings(self, envelope: MemoEnvelope, today: date) -> Iterator[Finding]:
        """What is said twice is raised once."""
        said = {}
        for statement in reversed([each for each in self._current(envelope) if each.sort.raises]):
            said[_title(statement).casefold(), statement.details.days] = statement
        for key in reversed(said):
            yield self._finding(envelope, said[key], repr(key), today)

    def testimony(self, envelope: MemoEnvelope) -> Iterator[Testimony]:
        memo = envelope.content
        for statement in self.statements(envelope):
            if not statement.passage.repeated and (ledger := self._ledger(statement)):
                text = _HESITATION.sub("", statement.text).rstrip(" ,;")
                yield Testimony(
                    text=text[:1].upper() + text[1:],
                    domain=ledger,
                    said_at=memo.recorded_at,
                    source_id=f"{VOICE}:{envelope.memo_id} {memo.cite(statement.passage)}",
                    basis=_basis(statement),
                    reminds=statement.sort is Sort.FACT and bool(_YEARLY.search(text)),
                )

    def questions(self, envelope: MemoEnvelope) -> list[Notice]:
        """Those about the nearest days, since the rest are marked on their items."""
        doubts = [
            (min(each.details.days, default=date.max), f"{envelope.content.cite(each.passage)}: {text}")
            for each in self._current(envelope)
            if (text := _question(each))
        ]
        return [Notice(code="voice_unclear", text=text) for _, text in sorted(doubts)[:_MOST_QUESTIONS]]

    def seems_foreign(self, envelope: MemoEnvelope) -> bool:
        text = envelope.quotable()
        sentences = [len(each.split()) for each in text.splitlines()]
        is_prose = max(sentences, default=0) >= 8 or (not text.isascii() and len(text) > 12 * len(sentences))
        rare = len(_ENGLISH.findall(text)) * 25 < sum(sentences)
        return is_prose and rare and all(each.sort is Sort.REMARK for each in self.statements(envelope))

    def _current(self, envelope: MemoEnvelope) -> list[Statement]:
        found = envelope.observed_at.astimezone(self.settings.zone).date()
        recorded = envelope.content.recorded_at.date()
        return [
            each
            for each in self.statements(envelope)
            if not each.passage.repeated and (found - max((recorded, *each.details.days))).days <= _OLD
        ]

    def _ledger(self, statement: Statement) -> str | None:
        domain = self.words.domain(statement.text)
        if statement.sort is Sort.QUESTION:
            return "health" if domain == "health" else None
        return domain if statement.sort in (Sort.FACT, Sort.DEADLINE) else _LEDGERS.get(statement.sort)

    def _kind(self, statement: Statement) -> tuple[Kind, str]:
        text, details, is_deadline = statement.text, statement.details, statement.sort is Sort.DEADLINE
        pays = _PAYING.search(text) or (is_deadline and (_CHARGE.search(text) or details.amount))
        is_bill = pays and (details.amount or _CHARGE.search(text))
        if statement.sort is Sort.PROMISE:
            return Kind.BILL if is_bill else Kind.TASK, "spoken_promise"
        attends = details.days and _GOES_TO.match(statement.gist) and not _ARRANGING.match(statement.gist)
        if self.words.is_legal(text) and (details.days or _APPLYING.search(text)) and not is_bill:
            return Kind.LEGAL, "spoken_legal_date"
        if statement.sort is Sort.APPOINTMENT or attends:
            return Kind.APPOINTMENT, "spoken_appointment"
        if is_bill:
            return Kind.BILL, "spoken_bill"
        return Kind.TASK, "spoken_deadline" if is_deadline else "spoken_task"

    def _finding(self, envelope: MemoEnvelope, statement: Statement, part: str, today: date) -> Finding:
        (kind, rule_id), details = self._kind(statement), statement.details
        is_promise, is_open = statement.sort is Sort.PROMISE, len(details.days) > 1
        first, urgent = (
            min(details.days, default=None),
            not details.days and bool(_PRESSING.search(statement.text)),
        )
        remarks = list(details.remarks)
        if statement.unsure:
            remarks.append(f"Not heard clearly: {', '.join(map(_quoted, statement.unsure[:4]))}.")
        if details.doubt and (kind is Kind.APPOINTMENT or not is_open):
            remarks.append(f"{_quoted(details.doubt)} leaves it open.")
        facts: dict[str, Any] = {"due": None if is_open else first, "due_candidates": details.days * is_open}
        if kind is Kind.APPOINTMENT and not is_open:
            facts = {"happens_on": first, "starts": details.starts}
        if kind is Kind.BILL:
            facts |= {"amount": details.amount, "currency": details.currency}
        level = standing(kind, first, today, self.settings.horizons, urgent=urgent, capped=False)
        cited = envelope.citation().model_copy(update={"subject": envelope.content.cite(statement.passage)})
        return plain_finding(
            envelope,
            "relationships" if is_promise else VOICE,
            _VERSION,
            rule_id,
            kind,
            _title(statement, priced=kind is Kind.BILL),
            part=part,
            sentence=statement.text,
            citation=cited,
            visibility=level or Visibility.REVIEW,
            reason_codes=(rule_id, *("promise",) * is_promise, *("ambiguous_date",) * is_open),
            remarks=tuple(remarks),
            urgent=urgent,
            due_text=details.day_text,
            **facts,
        )


def _title(statement: Statement, *, priced: bool = False) -> str:
    """Without its "by Friday" or its sum: the brief gives both itself, and is read on other days."""
    text, details = _HESITATION.sub("", statement.gist).strip(" ,.;!"), statement.details
    for slip in details.taken_back:
        text = text.replace(_HESITATION.sub("", slip), "", 1)
    is_plain = not details.corrected or bool(details.taken_back)
    shorter = text
    if details.days and is_plain:
        day = rf",? (?:(?:by|on|before) |(?=to(?:day|morrow|night))){re.escape(details.day_text)}(?![\w'’])"
        shorter = re.sub(rf"(?<! for)(?<! is)(?<! until){day}", "", text, count=1, flags=re.IGNORECASE)
    if priced and details.amount and is_plain:
        shorter = re.sub(rf",? (?:of |for )?{re.escape(details.words[-1])}$", "", shorter)
    shorter = _DANGLING.sub("", shorter)
    is_whole = " " in shorter and not shorter.endswith((" is", " are"))
    text = shorter if is_whole else text
    return text[:1].upper() + text[1:]


def _basis(statement: Statement) -> str:
    if statement.passage.second is None:
        return "direct_operator_statement"
    return "transcribed_with_doubt" if statement.unsure else "transcribed"


def _question(statement: Statement) -> str | None:
    details, said = statement.details, _quoted(statement.text, 110)
    # The rules miss some ways of saying "I must", and a day to do it by is too much to lose in silence.
    if statement.sort is Sort.REMARK and details.days and f"by {details.day_text}" in statement.text:
        return f"is {said} yours to do? It is no item so far. To add it: cos remember"
    if statement.is_hearsay and details.days:
        return f"is {said} yours to do? It is someone else's word, so it is no item. To add it: cos remember"
    if not statement.sort.raises:
        return None
    if len(details.days) > 1:
        return f"in {said}, is it {' or '.join(map(spelt, details.days))}? To settle it: cos due ID DATE"
    if details.doubt:
        return f"in {said}, what did {_quoted(details.doubt)} mean?"
    doubted = {word for span in statement.unsure for word in span.split()}
    misheard = next((each for each in details.words if doubted.intersection(each.split())), None)
    return f"in {said}, is {_quoted(misheard)} right? It was not heard clearly." if misheard else None


def _quoted(text: str, limit: int = 60) -> str:
    return f'"{one_line(text.rstrip(" .,"), limit)}"'
