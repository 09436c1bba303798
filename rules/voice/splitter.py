"""From a memo's passages to its statements. One may span several passages, and a passage may hold several."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from rules.dates import DateReader
from rules.records.settings import DateOrder
from rules.voice import phrases as p
from rules.voice.details import Details, details_of
from rules.voice.memo import Passage
from rules.voice.sorting import Sort, sort_of, without_lead

_TAKEN_BACK = p.pattern(
    rf"(?:(?:{p.FILLER}|{p.CORRECTING})\W+){{0,6}}{p.TAKEN_BACK}(?:\W*$|[,.!]| (?:i|it|already|she|he"
    r"|they)\b)"
)
_ADDS_DETAIL = p.pattern(
    r"(?:it|that|they|which)(?:['’]?s|['’]re| is| are| was| (?:has|needs) to be| costs?| comes to"
    r"| expires?)\b"
    rf"|(?:due|by|before|deadline|do (?:it|that))\b|(?:{p.WHEN}|\W?[\d.,]+(?: \w+)?)(?: at the latest)?\W*$"
)
_EXPLAINS = p.pattern(
    r"(?:because|the (?:reason|alternative|other option)|alternatives?|instead of|rather than|assuming"
    r"|i['’]?m assuming"
    r"|i assume|(?:(?:i|we)(?:['’]ll| will)?|let['’]?s) (?:review|revisit|(?:also )?considered)|review"
    r"|revisit)\b"
)
_POINTS_BACK = p.pattern(
    r"\w+(?: up| off| out| to| for| with)? (?:it|that|them|this|him|her)\b"
    r"(?! (?!by|before|on|to|back|off|up|out|in|this"
    r"|next|to\w+|\w+day|and|about|again)\w)"
)
_NEXT_TASK = p.pattern(
    r"(?:,? and(?: then| also)?|,(?: then)?| then| so) (?!(?:ask|tell|check|get|make|find|confirm|take|put"
    r"|change|give) )"
    rf"(?={p.VERB} (?!(?:it|them|that|him|her|one|by|before|on|for|and)\b)\w)"
)
_GOES_ON = p.pattern(rf"(?:and|or) (?:then )?{p.VERB}\b")
_SILENCED = (Sort.QUOTED, Sort.NEGATED, Sort.HYPOTHETICAL)
_AFTERTHOUGHT = p.pattern(rf"(?<=\w),? (?:and|so|also) (?={p.ERRAND} (?:the|my|it|that|them|(?-i:[A-Z])))")
_TAKES_A_VERB = p.pattern(r"\b(?:to|will|would|can|could|let|usually|always|often|you|they)\b|['’](?:ll|d)\b")
_PLAIN = (Sort.REMARK, Sort.FACT, Sort.DEADLINE, Sort.APPOINTMENT, Sort.DONE)
_ANTECEDENTS = (Sort.REMARK, Sort.DEADLINE, Sort.QUOTED)
# "Water bill" reads as a command, and "I owe the vet" as a promise, until a "pay it" follows.
_OWED = p.pattern(r"(?:\w+ (?:bill|invoice|rates|fees?)|.*\bowe)\b")
_IT = p.pattern(r"(?:it|that|they)(?:s|re)?\b")
_MOVED_FROM = p.pattern(rf"(?:(?<=moved )|(?<=changed )|(?<=rescheduled ))from {p.WHEN}(?= to )")
_PAYS = p.pattern(r"(?:pay|transfer|settle)\b")
_MOST_JOINED = 600  # characters


@dataclass(frozen=True)
class Statement:
    sort: Sort
    text: str  # the speaker's words
    passage: Passage  # where it starts
    details: Details
    gist: str = ""  # the thing to do, for a title
    unsure: tuple[str, ...] = ()
    is_hearsay: bool = False  # someone else said that the speaker has to


@dataclass(frozen=True)
class Splitter:
    reader: DateReader
    today: date  # the day of the recording
    order: DateOrder | None

    def split(self, passages: Sequence[Passage]) -> list[Statement]:
        statements: list[Statement] = []
        for passage in passages:
            new = list(self._statements(passage))
            joined = self._joined(statements[-1], new[0], passage) if statements else None
            if joined:
                statements[-1], new = joined, new[1:]
            statements += new
        return statements

    def _statements(self, passage: Passage) -> Iterator[Statement]:
        text = without_lead(passage.text) or passage.text
        details = self._details(text)
        sort, cue = sort_of(passage.text, dated=bool(details.days))
        whole = Statement(sort, text, passage, details, text, passage.unsure)
        afterthought = _AFTERTHOUGHT.search(text) if sort in _PLAIN else None
        if afterthought and not _TAKES_A_VERB.search(text, 0, afterthought.start()):
            for part in (text[: afterthought.start()], text[afterthought.end() :]):
                unsure = tuple(span for span in passage.unsure if span in part)
                yield from self._statements(passage.model_copy(update={"text": part, "unsure": unsure}))
            return
        if sort is not Sort.TASK:
            yield replace(whole, is_hearsay=sort is Sort.QUOTED and bool(re.search(r"(?i)\b(?:i|we)\b", cue)))
            return
        # A day that comes before the first of several tasks is the day of them all.
        shared = self._details(cue)
        joints = [
            each.span()
            for each in _NEXT_TASK.finditer(text, len(cue))
            if " " in text[len(cue) : each.start()]
        ]
        for (_, start), (end, _) in pairwise([(0, 0), *joints, (len(text), 0)]):
            part = text[start:end]
            own = self._details(text[max(start, len(cue)) : end])
            if not (start or (own.days and _is_long(cue))):
                own = self._details(part)
            if shared.days and not own.days:
                own = replace(
                    own, days=shared.days, day_text=shared.day_text, doubt=own.doubt or shared.doubt
                )
            gist = text[max(start, 0 if _is_long(cue) else len(cue)) : end]
            unsure = tuple(span for span in passage.unsure if span in part)
            yield replace(whole, text=part, details=own, gist=gist, unsure=unsure)

    def _joined(self, last: Statement, new: Statement, passage: Passage) -> Statement | None:
        """The two as one, if the new one only adds to the last or takes it back."""
        text = f"{last.text} {passage.text}"
        if len(text) > _MOST_JOINED or last.passage.repeated != passage.repeated:
            return None
        both = replace(last, text=text, unsure=last.unsure + new.unsure)
        if last.sort.raises and _TAKEN_BACK.match(passage.text):
            return replace(both, sort=Sort.NEGATED)
        if last.sort in _SILENCED and _GOES_ON.match(passage.text) and last.text[-1].isalnum():
            return both
        if last.sort is Sort.DECISION and _EXPLAINS.match(new.text):
            return both
        adds = (new.details.days and not last.details.days) or (
            new.details.amount and not last.details.amount
        )
        if last.sort.raises and adds and _ADDS_DETAIL.match(new.text) and new.sort not in _SILENCED:
            return replace(both, details=self._details(text))
        is_debt = last.sort.raises and _OWED.match(last.text) and _PAYS.match(new.gist)
        does_it = new.sort is Sort.TASK and _POINTS_BACK.match(new.gist)
        dates_it = new.sort is Sort.DEADLINE and last.sort is Sort.REMARK and _IT.match(new.text)
        if dates_it or (does_it and (last.sort in _ANTECEDENTS or is_debt)):
            details = _filled(new.details, last.details)
            return replace(
                both, sort=new.sort, details=details, gist=f"{last.text.rstrip(' .,')}: {new.gist}"
            )
        return None

    def _details(self, text: str) -> Details:
        # The reader takes "from Tuesday to Thursday" for opening hours.
        current = _MOVED_FROM.sub(lambda old: " " * len(old[0]), text)
        found = self.reader.find(current, today=self.today, order=self.order, language="en")
        return details_of(text, found, self.today)


def _is_long(cue: str) -> bool:
    """Whether it says something of its own before the "I need to"."""
    return len(cue.split()) > 8


def _filled(own: Details, earlier: Details) -> Details:
    dated, priced = own if own.days else earlier, own if own.amount else earlier
    return replace(dated, amount=priced.amount, currency=priced.currency, words=own.words + earlier.words)
