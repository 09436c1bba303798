"""Where a matter stands on a given day: its horizon, and the rules by which it ages."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from rules.horizons import DEADLINE_KINDS, standing
from rules.items.item import State
from rules.items.matter import Matter
from rules.plain_text import counted
from rules.records.base import Visibility
from rules.records.finding import Kind
from rules.records.settings import Settings

# Mail found late, as after an outage, still gets this long in the brief before it may age out.
_LEAST_STAY = timedelta(days=2)
_SPOKEN = ("spoken_task", "spoken_promise")


class Place(NamedTuple):
    state: State
    visibility: Visibility
    because: str
    reason: str = ""  # a reason code, where the fold adds one
    horizon: str = ""  # a sentence on the horizon that placed it


@dataclass(frozen=True)
class Placing:
    """`kind`, `deadline` and `urgent` are the matter's own, after the operator's corrections."""

    matter: Matter
    kind: Kind
    deadline: date | None
    urgent: bool
    settings: Settings
    at: datetime
    brief_days: Sequence[date]  # in order

    def place(self) -> Place:
        if self._was_dead_when_found():
            return _aged("it was long past when the history scan found it")
        if self.kind is Kind.SENT:
            return self._waiting()
        if self.kind not in DEADLINE_KINDS:
            return self._passing()
        return self._dated(self.deadline) if self.deadline else self._undated()

    @property
    def long_overdue(self) -> bool:
        since = self.deadline or (self._day(self.matter.first.dated) if self.urgent else None)
        days, dated = self.settings.horizons.long_overdue, self.matter.dated_by
        if dated and dated.deadline == self.deadline and dated.due_candidates:
            since = max(dated.due_candidates)  # either reading may be the true one
        if since is None or self.kind not in (Kind.BILL, Kind.TASK, Kind.QUESTION):
            return False
        return (self.today - since).days >= days and self._has_lingered(self.settings.horizons.linger)

    def _dated(self, deadline: date) -> Place:
        horizons, left = self.settings.horizons, (deadline - self.today).days
        if self.matter.last.finding.prompt:
            return Place(State.UPCOMING if left > 0 else State.OPEN, Visibility.REVIEW, _distance(left))
        if self._is_doubtful and -left >= horizons.linger and self._has_lingered(horizons.linger):
            return _aged("its sender is doubtful, and its date has passed")
        level = standing(self.kind, deadline, self.today, horizons, urgent=self.urgent, capped=self._capped)
        when = _distance(left)
        if level is not Visibility.ACT and self._is_chased():
            return self._open(Visibility.ACT, "the sender has followed it up", "repeated_follow_up")
        if level is None:
            return Place(State.UPCOMING, Visibility.REVIEW, f"{when}, beyond the horizon")
        if self.urgent:
            return self._open(level, "it is urgent whatever its date")
        return self._open(level, when)._replace(horizon="" if self._capped else self._horizon(left))

    def _horizon(self, days_left: int) -> str:
        horizons = self.settings.horizons
        act = horizons.legal_act if self.kind is Kind.LEGAL else horizons.act
        if days_left > max(act, horizons.review):
            return "A legal date comes back for a week at each of horizons.legal_reminders."
        return f"Such an item is act from {counted(act, 'day')} before its date."

    def _undated(self) -> Place:
        horizons = self.settings.horizons
        if not self._capped:
            if self.urgent:
                return self._open(Visibility.ACT, "it is demanded, with no date")
            if self._is_chased():
                return self._open(Visibility.ACT, "the sender has followed it up", "repeated_follow_up")
            if self.kind is Kind.BILL and not self._is_automatic:
                waited = (self.today - self._day(self.matter.first.dated)).days
                level = Visibility.ACT if waited >= horizons.undated_bill else Visibility.REVIEW
                return self._open(
                    level,
                    f"it is a bill with no readable date, {counted(waited, 'day')} old",
                    "date_not_read",
                )
        if self.kind is not Kind.LEGAL and not self._is_own and self._has_lingered(horizons.linger):
            return _aged(f"it has no date, and {horizons.linger} days have passed")
        return self._open(Visibility.REVIEW, "it wants a look, and has no date")

    def _passing(self) -> Place:
        """Events and appointments: nothing is owed, so they leave by themselves."""
        horizons = self.settings.horizons
        day = self.matter.newest(lambda finding: finding.happens_on) or self.deadline
        fresh = not self._has_lingered(horizons.linger)
        if fresh and self.urgent:
            return self._open(Visibility.ACT, "it happened in the last few days")
        if day and day >= self.today:
            if (day - self.today).days > horizons.review and (self.kind is Kind.APPOINTMENT or not fresh):
                return Place(State.UPCOMING, Visibility.REVIEW, "its day is beyond the horizon")
            return self._open(Visibility.REVIEW, "its day is coming")
        if day and self.kind is Kind.APPOINTMENT and self._has_lingered(0):
            return _aged("its day has passed")
        if fresh:
            return self._open(Visibility.REVIEW, "it arrived in the last few days")
        return _aged(f"{horizons.linger} days have passed")

    def _waiting(self) -> Place:
        horizons = self.settings.horizons
        waited = (self.today - self._day(self.matter.last.dated)).days
        if waited < horizons.waiting:
            return Place(State.DORMANT, Visibility.NOTE, f"you asked only {counted(waited, 'day')} ago")
        # It comes back with no mail to mark the day, so its week counts from the first brief that had it.
        shown = bisect_left(self.brief_days, self.today - timedelta(days=waited - horizons.waiting))
        first_shown = self.brief_days[shown] if shown < len(self.brief_days) else self.today
        first_shown = max(first_shown, self._day(self.matter.last.recorded_at))
        if (self.today - first_shown).days >= horizons.linger:
            return _aged(f"it was shown for {horizons.linger} days")
        return self._open(Visibility.REVIEW, f"no reply has come in {waited} days", "waiting_on_reply")

    def _is_chased(self) -> bool:
        """Asked again after the set interval. Replies that ask nothing count only when there are two."""
        if self.kind not in (Kind.QUESTION, Kind.TASK) or self._capped:
            return False
        first = self.matter.first
        earliest = first.dated + timedelta(days=self.settings.horizons.follow_up)
        again = [
            each for each in self.matter.raised_by if each.sender == first.sender and each.dated >= earliest
        ]
        nudges = [each for each in self.matter.related if each.dated >= earliest]
        from_person = self.kind is Kind.QUESTION or any(each.finding.replies_to for each in again + nudges)
        return from_person and (bool(again) or len(nudges) >= 2)

    def _was_dead_when_found(self) -> bool:
        if not self.matter.historical:
            return False
        found = self._day(min(evidence.recorded_at for evidence in self.matter.raised_by))
        mailed = self._day(self.matter.last.dated)
        day = self.deadline or self.matter.newest(lambda finding: finding.happens_on) or mailed
        # Of two readings of a date, the later may still be ahead.
        return (found - max(day, mailed, *self.matter.days)).days > self.settings.horizons.long_overdue

    def _has_lingered(self, days: int) -> bool:
        last = self.matter.last
        seen = last.historical or self.at - last.recorded_at >= _LEAST_STAY
        return seen and (self.today - self._day(last.dated)).days >= days

    def _open(self, level: Visibility, because: str, reason: str = "") -> Place:
        if self._capped:
            return Place(
                State.OPEN, Visibility.REVIEW, f"{because}; a doubtful sender stays at review", reason
            )
        return Place(State.OPEN, level, because, reason)

    @property
    def _is_own(self) -> bool:
        """What the operator said that they must do. No sender will remind them, so it never ages out."""
        return self.matter.first.finding.rule_id in _SPOKEN

    @property
    def _is_automatic(self) -> bool:
        return any(piece.finding.automatic for piece in self.matter.raised_by + self.matter.possibly_paid)

    @property
    def _capped(self) -> bool:
        return self.matter.last.finding.capped

    @property
    def _is_doubtful(self) -> bool:
        return self._capped and self.kind is not Kind.LEGAL

    @property
    def today(self) -> date:
        return self._day(self.at)

    def _day(self, moment: datetime) -> date:
        return moment.astimezone(self.settings.zone).date()


def _aged(because: str) -> Place:
    return Place(State.AGED, Visibility.NOTE, because)


def _distance(days_left: int) -> str:
    days = counted(abs(days_left), "day")
    if days_left == 0:
        return "its date is today"
    return f"its date is {days} away" if days_left > 0 else f"its date passed {days} ago"
