"""Evidence and corrections in, items out. The same inputs always give the same items."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from rules.horizons import DEADLINE_KINDS
from rules.items.corrections import came_after, in_force
from rules.items.evidence import Evidence
from rules.items.grouping import group
from rules.items.item import Item, State
from rules.items.matter import Matter
from rules.items.placing import Place, Placing
from rules.records.base import Visibility
from rules.records.correction import Action, Correction
from rules.records.finding import Kind, Payment
from rules.records.settings import Settings

_HINTS = {
    Payment.PARTIAL: "a part payment was seen",
    Payment.SCHEDULED: "a payment was scheduled",
    Payment.REFUND: "a refund was seen",
}
_DATE_REASONS = frozenset({"date_not_read", "ambiguous_date"})


def fold(
    evidence: Sequence[Evidence], corrections: Sequence[Correction], settings: Settings, at: datetime
) -> list[Item]:
    """Every item there has ever been, the most pressing first. Both sequences are in ledger order."""
    # A finding recorded again, as when the verifier raised an unverified one, replaces the first.
    current = list({piece.finding.finding_id: piece for piece in evidence}.values())
    age = {piece.item_id: (piece.sequence, piece.dated, piece.item_id) for piece in current}
    standing = _standing_corrections(corrections)
    done_at = {
        each.item_id: each.at for each in standing if each.action in (Action.DONE, Action.NOT_IMPORTANT)
    }
    folding = _Folding(settings, at, age, corrections, _muted(current, standing))
    matters = group(current, done_at, watched_senders(current, corrections))
    return sorted(map(folding.item, matters), key=_pressing_first)


def watched_senders(evidence: Iterable[Evidence], corrections: Iterable[Correction]) -> set[str]:
    """Those of whom the operator said "always tell me"."""
    ids = {each.item_id for each in _standing_corrections(corrections) if each.action is Action.ALWAYS}
    return {piece.sender for piece in evidence if piece.item_id in ids and piece.sender}


def _standing_corrections(corrections: Iterable[Correction]) -> list[Correction]:
    by_item = defaultdict(list)
    for correction in corrections:
        by_item[correction.item_id].append(correction)
    return [correction for own in by_item.values() for correction in in_force(own)]


def _muted(evidence: Iterable[Evidence], standing: Iterable[Correction]) -> dict[tuple[str, str], Correction]:
    """The sender and rule of each item that the operator called not important."""
    dismissed = {each.item_id: each for each in standing if each.action is Action.NOT_IMPORTANT}
    return {
        (piece.sender, piece.finding.rule_id): dismissed[piece.item_id]
        for piece in evidence
        if piece.item_id in dismissed
    }


def _pressing_first(item: Item) -> tuple[bool, date, float, str]:
    # What is demanded with no date is as pressing as what is due on the day it was written.
    undated = item.lead.dated.date() if item.visibility is Visibility.ACT else date.max
    day = item.deadline or item.happens_on or undated
    return item.visibility is not Visibility.ACT, day, -item.lead.dated.timestamp(), item.id


@dataclass(frozen=True)
class _Folding:
    settings: Settings
    at: datetime
    age: dict[str, tuple[int, datetime, str]]
    corrections: Sequence[Correction]
    muted: dict[tuple[str, str], Correction]

    def item(self, matter: Matter) -> Item:
        first, *younger = sorted(matter.raised_by, key=lambda piece: self.age[piece.item_id])
        ids = {piece.item_id for piece in matter.raised_by}
        own = tuple(correction for correction in self.corrections if correction.item_id in ids)
        standing = {correction.action: correction for correction in in_force(own)}
        given = standing.get(Action.DUE)
        placing = self._placing(matter, given)
        place = self._corrected(matter, placing.place(), standing)
        dated = next((each for each in reversed(list(matter.findings)) if each.deadline), matter.last.finding)
        lead = next((each for each in reversed(matter.raised_by) if each.finding.urgent), matter.last)
        reasons = [*lead.finding.reason_codes, place.reason, "possibly_paid" if matter.possibly_paid else ""]
        hidden = _DATE_REASONS if given else frozenset()
        return Item(
            id=first.item_id,
            aliases=tuple(piece.item_id for piece in younger),
            handle=first.handle,
            domain=first.finding.domain,
            kind=placing.kind,
            state=place.state,
            visibility=place.visibility,
            because=place.because,
            title=_title(matter, lead),
            due=given.day if given else dated.due,
            due_candidates=() if given else dated.due_candidates,
            due_text="" if given else dated.due_text,
            happens_on=matter.newest(lambda finding: finding.happens_on),
            amount=matter.amount if matter.kind is not Kind.PAYMENT else None,
            currency=matter.currency if matter.kind is not Kind.PAYMENT else None,
            reasons=tuple(dict.fromkeys(code for code in reasons if code and code not in hidden)),
            remarks=tuple(dict.fromkeys(_remarks(matter, given))),
            long_overdue=placing.long_overdue,
            snoozed_until=standing[Action.SNOOZE].day if place.state is State.SNOOZED else None,
            lead=lead,
            closed_by=matter.closed_by if place.state is State.CLOSED else None,
            evidence=tuple(matter.everything),
            corrections=own,
        )

    def _placing(self, matter: Matter, given: Correction | None) -> Placing:
        recent = timedelta(days=self.settings.horizons.long_overdue)
        urgent = any(
            piece.finding.urgent
            and (given is None or came_after(piece, given))
            # What was urgent in an old letter says nothing about today; its date does.
            and not (piece.historical and piece.recorded_at - piece.dated > recent)
            for piece in matter.raised_by
        )
        kind = Kind.TASK if given and matter.kind not in DEADLINE_KINDS else matter.kind
        deadline = given.day if given else matter.deadline
        return Placing(matter, kind, deadline, urgent, self.settings, self.at)

    def _corrected(self, matter: Matter, place: Place, standing: dict[Action, Correction]) -> Place:
        def holds(action: Action) -> bool:
            return action in standing and not _overtaken(matter, standing[action])

        if matter.closed_by:
            closer = "a receipt" if matter.closed_by.finding.payment else "a reply"
            return Place(State.CLOSED, Visibility.NOTE, f"{closer} closed it")
        if holds(Action.DONE):
            return Place(State.DONE, Visibility.NOTE, "you marked it done")
        if holds(Action.NOT_IMPORTANT):
            return Place(State.DISMISSED, Visibility.NOTE, "you marked it not important")
        if place.state is State.OPEN and (like := self._dismissed_like(matter, place)):
            return Place(
                State.DISMISSED, Visibility.NOTE, f"it is like {like}, which you marked not important"
            )
        until = standing[Action.SNOOZE].day if holds(Action.SNOOZE) else None
        if until and place.state is not State.DORMANT:
            left = (until - self.at.astimezone(self.settings.zone).date()).days
            level = max(place.visibility, Visibility.REVIEW)
            if left > 0:
                return Place(State.SNOOZED, level, f"you snoozed it until {until}", place.reason)
            if place.state is not State.OPEN and -left < self.settings.horizons.linger:
                return Place(State.OPEN, level, "its snooze has ended")
        return place

    def _dismissed_like(self, matter: Matter, place: Place) -> str | None:
        """Later mail of a dismissed sort is a note; but never money, law, a date, or anything at act."""
        last = matter.last
        correction = self.muted.get((last.sender, last.finding.rule_id))
        harmless = matter.kind in (Kind.EVENT, Kind.ATTACHMENT, Kind.PAYMENT) and not matter.deadline
        if correction and harmless and place.visibility is Visibility.REVIEW and came_after(last, correction):
            return correction.item_id
        return None


def _overtaken(matter: Matter, correction: Correction) -> bool:
    """A failure, a demand or a fresh question after the correction brings the item back."""
    seen = [piece for piece in matter.raised_by if not came_after(piece, correction)]
    deadlines = {piece.finding.deadline for piece in seen}
    return any(
        piece.finding.urgent
        or piece.finding.kind is Kind.QUESTION
        or piece.finding.deadline not in {*deadlines, None}
        for piece in matter.raised_by
        if seen and came_after(piece, correction)
    )


def _title(matter: Matter, lead: Evidence) -> str:
    if matter.kind is not Kind.SENT:
        return lead.finding.title
    recipients = ", ".join(lead.finding.recipients[:2]) or "a reply"
    return f"Waiting on {recipients}: {lead.finding.source_citation.subject}"


def _remarks(matter: Matter, given: Correction | None) -> Iterator[str]:
    last = matter.last.finding
    if given:
        yield "You gave this date."
    if last.capped or not (given or (matter.deadline and not last.deadline)):
        yield from last.remarks
    elif not given:
        yield from matter.newest(lambda finding: finding.remarks if finding.deadline else None) or ()
    if matter.reopened:
        yield "Open again: this came after the receipt."
    for hint in matter.possibly_paid[-1:]:
        seen = _HINTS.get(hint.finding.payment or Payment.PAID, "a receipt was seen that does not prove it")
        yield f"Possibly paid: {seen}."
