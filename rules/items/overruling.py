"""What the operator's corrections do to one matter, and which later mail overtakes them."""

from collections.abc import Iterable
from datetime import date

from rules.items.bank_lines import BANK_LINE
from rules.items.corrections import came_after, in_force
from rules.items.item import State
from rules.items.matter import Matter
from rules.items.placing import Place
from rules.records.base import Visibility
from rules.records.correction import Action, Correction
from rules.records.finding import Kind
from rules.records.settings import Horizons


class Overruling:
    def __init__(self, matter: Matter, corrections: Iterable[Correction]) -> None:
        self._matter = matter
        self._standing: dict[Action, Correction] = {}
        for correction in in_force(corrections):
            if correction.action is not Action.ALWAYS:
                # Whoever snoozes, dates or reopens an item no longer holds it to be over.
                self._standing.pop(Action.DONE, None)
                self._standing.pop(Action.NOT_IMPORTANT, None)
            self._standing[correction.action] = correction

    @property
    def given_date(self) -> Correction | None:
        """The operator's date holds, unless the sender has since named an earlier one."""
        given, matter = self._standing.get(Action.DUE), self._matter
        if not (given and given.day):
            return None
        told = (piece for each in (matter, *matter.echoes) for piece in each.raised_by)
        known = {piece.finding.due for piece in told if not came_after(piece, given)}
        due = matter.dated_by.due if matter.dated_by else None
        # A series is the operator's own word, so there any new date overtakes theirs.
        overtakes = due and due not in known and (due < given.day or matter.last.finding.series)
        return None if overtakes else given

    @property
    def snoozed_until(self) -> date | None:
        return self._standing[Action.SNOOZE].day if self._holds(Action.SNOOZE) else None

    def place(self, place: Place, dismissed_like: str | None, today: date, horizons: Horizons) -> Place:
        """`place` is where the calendar alone puts it."""
        if self._matter.withdrawn:
            if self._matter.last.finding.domain == "memory":
                return _over(State.DONE, "you forgot its fact, or amended this date away")
            return _over(State.DONE, "its source no longer gives it")
        if closer := self._matter.closed_by:
            paid = "bank line" if closer.finding.rule_id == BANK_LINE else "receipt"
            return _over(State.CLOSED, f"a {paid if closer.finding.payment else 'reply'} closed it")
        if self._holds(Action.DONE):
            return _over(State.DONE, "you marked it done")
        if self._holds(Action.NOT_IMPORTANT):
            return _over(State.DISMISSED, "you marked it not important")
        if dismissed_like and not self._standing.keys() - {Action.NOT_IMPORTANT}:
            return _over(State.DISMISSED, f"it is like {dismissed_like}, which you marked not important")
        if until := self.snoozed_until:
            level = max(place.visibility, Visibility.REVIEW)
            if today < until:
                return Place(State.SNOOZED, level, f"you snoozed it until {until}", place.reason)
            if place.state is not State.OPEN and (today - until).days < horizons.linger:
                return Place(State.OPEN, level, "its snooze has ended")
        return place

    def _holds(self, action: Action) -> bool:
        """A failure, a demand, a new date or a fresh question after the correction brings the item back."""
        correction = self._standing.get(action)
        if correction is None:
            return False
        seen = [piece.finding for piece in self._matter.raised_by if not came_after(piece, correction)]
        later = [piece.finding for piece in self._matter.raised_by if came_after(piece, correction)]
        deadlines = {None, *(finding.deadline for finding in seen)}
        return not seen or not any(
            finding.urgent or finding.kind is Kind.QUESTION or finding.deadline not in deadlines
            for finding in later
        )


def _over(state: State, because: str) -> Place:
    return Place(state, Visibility.NOTE, because)
