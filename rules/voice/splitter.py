"""From a memo's passages to its statements. One may span several passages, and a passage may hold several."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from rules.dates import DateReader
from rules.records.settings import DateOrder
from rules.voice import phrases as p
from rules.voice.commands import command_verb
from rules.voice.days import DayFinder
from rules.voice.details import Details, details_of, with_day_of
from rules.voice.joining import joined
from rules.voice.lists import as_listed
from rules.voice.memo import Passage
from rules.voice.parts import command_joints, dated_joint
from rules.voice.sorting import SILENCED, Sort, falls_due, sort_of, without_lead
from rules.voice.statement import Statement

__all__ = ["Splitter", "Statement"]

_SO = p.pattern(r"\b(?:so|but|oh|anyway)\b")
_ADDRESSES_ME = p.pattern(r"\byou\b|[\"“]")
_AND_TO = p.pattern(r"(?:and|also|oh and),? to \w")


@dataclass(frozen=True)
class Splitter:
    reader: DateReader
    today: date  # the day of the recording
    order: DateOrder | None

    def split(self, passages: Sequence[Passage]) -> list[Statement]:
        statements: list[Statement] = []
        for passage in passages:
            for said, new in self._statements(passage, passage.text):
                last = statements[-1] if statements else None
                if last and (both := joined(last, new, said, self._details)):
                    statements[-1] = both
                elif last and last.sort is Sort.TASK and new.sort is Sort.REMARK and _AND_TO.match(said):
                    statements.append(replace(new, sort=Sort.TASK, gist=new.text[3:]))
                else:
                    statements.append(new)
        return list(as_listed(statements))

    def _statements(self, passage: Passage, said: str) -> Iterator[tuple[str, Statement]]:
        """Each with all the words that it was said in."""
        text = without_lead(said) or said
        details = self._details(text)
        sort, cue = sort_of(said, dated=bool(details.days))
        whole = Statement(sort, text, passage, details, text, _unsure(passage, text))
        if sort is Sort.TASK and (cue or command_verb(text) is not None):
            yield from self._tasks(whole, cue, said)
        elif joint := _afterthought(text, sort, cue):
            cut = len(said) - len(text) + joint[0]
            yield from self._statements(passage, said[:cut])
            yield from self._statements(passage, said[cut:].lstrip(" ,"))
        else:
            is_mine = re.search(r"(?i)\b(?:i|we)\b", cue) or (details.days and falls_due(text))
            yield from self._by_day(replace(whole, is_hearsay=sort is Sort.QUOTED and bool(is_mine)), said)

    def _tasks(self, whole: Statement, cue: str, said: str) -> Iterator[tuple[str, Statement]]:
        # A day that comes before the first of several tasks is the day of them all.
        text, verb = whole.text, len(cue) or command_verb(whole.text) or 0
        shared = self._details(text[:verb])
        joints = [(0, 0), *command_joints(text, verb, among_tasks=True), (len(text), 0)]
        for (joint, start), (end, _) in pairwise(joints):
            part = text[start:end]
            own = self._details(text[max(start, len(cue)) : end])
            if not (start or (own.days and _is_long(cue))):
                own = self._details(part)
            own = with_day_of(shared, own)
            gist = text[max(start, 0 if _is_long(cue) else len(cue)) : end]
            task = replace(whole, text=part, details=own, gist=gist, unsure=_unsure(whole.passage, part))
            yield from self._by_day(
                task, text[joint:end].lstrip(" ,") if start else said[: len(said) - len(text) + end]
            )

    def _by_day(self, one: Statement, said: str) -> Iterator[tuple[str, Statement]]:
        """Two things of one sort, if each has its own day."""
        is_plain = one.sort.raises and one.details.day and not one.details.corrected
        joint = dated_joint(one.gist, self._days.find(one.gist)) if is_plain else None
        rest = one.gist[joint[1] :] if joint else ""
        if not (joint and (later := self._details(rest)).days):
            yield said, one
            return
        cut = len(one.gist) - joint[0]
        text = one.text[:-cut]
        yield said[:-cut], replace(one, text=text, gist=one.gist[:-cut], details=self._details(text))
        yield from self._by_day(replace(one, text=rest, gist=rest, details=later), rest)

    @property
    def _days(self) -> DayFinder:
        return DayFinder(self.reader, self.today, self.order)

    def _details(self, text: str) -> Details:
        return details_of(text, self._days.find(text), self.today)


def _afterthought(text: str, sort: Sort, cue: str) -> tuple[int, int] | None:
    """Where a command follows something else. A denial or a quotation holds on to it, up to a "so"."""
    joints = command_joints(text, len(cue), among_tasks=sort is Sort.PROMISE)
    if sort is Sort.HYPOTHETICAL or (sort is Sort.QUOTED and _ADDRESSES_ME.search(text)):
        return None
    is_bound = sort in (*SILENCED, Sort.QUESTION, Sort.DECISION, Sort.SAVED, Sort.REFLECTION)
    return next((each for each in joints if not is_bound or _SO.search(text, *each)), None)


def _unsure(passage: Passage, text: str) -> tuple[str, ...]:
    return tuple(span for span in passage.unsure if span in text or text in span)


def _is_long(cue: str) -> bool:
    """Whether it says something of its own before the "I need to"."""
    return len(cue.split()) > 8
