"""Which of the operator's corrections are in force."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import TYPE_CHECKING
from urllib.parse import quote

from rules.items.evidence import Evidence
from rules.records.correction import Action, Correction

if TYPE_CHECKING:
    from rules.records.publication import Link

_LINKED = {Action.DONE: "Done", Action.SNOOZE: "Snooze a week", Action.NOT_IMPORTANT: "Not important"}
_OPENING = re.compile(rf"cos ({'|'.join(Action)}) (\w+)")
_SUBJECT = re.compile(_OPENING.pattern + r" (\w+)(?: (\d{4}-\d\d-\d\d))?")
_SNOOZE = timedelta(days=7)


def in_force(corrections: Iterable[Correction]) -> list[Correction]:
    """One item's corrections, in order, less those that were undone."""
    standing: list[Correction] = []
    for correction in corrections:
        if correction.action is not Action.UNDO:
            standing.append(correction)
        elif standing:
            standing.pop()
    return standing


class CorrectionIndex:
    """The corrections ledger, looked up by the id that each was made under."""

    def __init__(self, corrections: Iterable[Correction]) -> None:
        self._by_id: defaultdict[str, list[tuple[int, Correction]]] = defaultdict(list)
        for place, correction in enumerate(corrections):
            self._by_id[correction.item_id].append((place, correction))
        self._standing = [each for item_id in self._by_id for each in in_force(self.of([item_id]))]

    def of(self, ids: Sequence[str]) -> tuple[Correction, ...]:
        """Undone or not, in the order of their making."""
        return tuple(each for _, each in sorted(pair for one in ids for pair in self._by_id.get(one, ())))

    def standing(self, *actions: Action) -> dict[str, Correction]:
        """For each id, the first correction of these sorts that is still in force."""
        return {each.item_id: each for each in reversed(self._standing) if each.action in actions}

    def latest(self, action: Action) -> dict[str, Correction]:
        return {each.item_id: each for each in self._standing if each.action is action}


def came_after(evidence: Evidence, correction: Correction) -> bool:
    """Whether the operator could not have seen this evidence when they made the correction."""
    if evidence.historical:
        return False
    if correction.sequence is None:
        return evidence.recorded_at > correction.at
    return evidence.sequence > correction.sequence


def mail_links(item_id: str, handle: str, own_address: str) -> tuple["Link", ...]:
    from rules.records.publication import Link  # the commands that correct an item need no publication

    return tuple(
        Link(
            label=label,
            url=f"mailto:{quote(own_address, '@')}?subject={quote(f'cos {action} {item_id} {handle}')}",
        )
        for action, label in _LINKED.items()
    )


def is_correction_subject(subject: str) -> bool:
    """Whether it was meant as one, valid or not."""
    return _OPENING.match(_plain(subject)) is not None


def correction_target(subject: str) -> str:
    """The id that it names, if any."""
    opening = _OPENING.match(_plain(subject))
    return opening[2] if opening else ""


def _plain(subject: str) -> str:
    # Some mail apps keep the "+" of a form-encoded space.
    return " ".join(subject.lower().replace("+", " ").split())


def mailed_corrections(known: Sequence[Evidence]) -> Iterator[Correction]:
    """Anyone can mail the operator, so a correction counts only in Sent, and with the item's handle."""
    handles = {evidence.item_id: evidence.handle for evidence in known}
    sent = (evidence for evidence in known if evidence.finding.from_operator and not evidence.historical)
    for evidence in sorted(sent, key=lambda each: each.dated):
        finding = evidence.finding
        match = _SUBJECT.fullmatch(_plain(finding.source_citation.subject))
        if not (match and handles.get(match[2]) == match[3]):
            continue
        action, day = Action(match[1]), None
        with suppress(ValueError):
            day = date.fromisoformat(match[4] or "")
        if action is Action.SNOOZE and not match[4]:
            day = evidence.dated.date() + _SNOOZE
        if (day is not None) == (action in (Action.SNOOZE, Action.DUE)):
            yield Correction(
                item_id=match[2],
                action=action,
                at=evidence.dated,
                day=day,
                sequence=evidence.sequence - 1,
                via="mail",
                origin=finding.source_id,
            )
