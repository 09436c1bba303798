"""When a run that went wrong is tried again."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile

from rules.records.coverage import Rejection
from rules.records.run import Result, RunEvent, Stage

AUTH_REJECTED = "auth_rejected"
FILE_WAITING = "file_waiting"
FILE_UNREADABLE = "file_unreadable"
WHOLE_RUN = "run"  # the run ledger's component for what befell a run, and no one stage of it
PASSWORD_PAUSE = timedelta(hours=6)

_LASTING = frozenset({AUTH_REJECTED, FILE_WAITING, FILE_UNREADABLE})
_QUICK_RETRIES = (timedelta(minutes=5), timedelta(minutes=30))  # both counted from the first failure
# Just short of an hour, or an hourly timer that fired a second early would retry every other time.
_HOURLY = timedelta(minutes=59)


@dataclass(frozen=True)
class Attempt:
    """One run of the brief's job, as the run ledger tells it."""

    run_id: str
    at: datetime
    published: bool
    outcomes: tuple[RunEvent, ...]  # each component's last event

    @property
    def met_rejection(self) -> bool:
        return any(AUTH_REJECTED in event.errors for event in self.outcomes)

    @property
    def wants_retry(self) -> bool:
        return not self.published or any(map(_is_transient, self.outcomes))


def _is_transient(event: RunEvent) -> bool:
    """A brief needs no model, a rejected password has a pause of its own, and no retry mends a file."""
    if event.component.startswith(Stage.CANDIDATES) or (event.errors and _LASTING.issuperset(event.errors)):
        return False
    return event.result is Result.FAILED or (
        event.result is Result.PARTIAL and event.component.startswith(Stage.SOURCE)
    )


def retry_at(attempts: Iterable[Attempt]) -> datetime | None:
    """`attempts` are newest first. None if the newest needs no retry."""
    failures: Sequence[Attempt] = list(takewhile(lambda attempt: attempt.wants_retry, attempts))
    if not failures:
        return None
    first, last = failures[-1], failures[0]
    if first is last and not last.published:
        return last.at  # most often a reboot, and the operator has been told nothing yet
    quick = (first.at + delay for delay in _QUICK_RETRIES)
    return next((moment for moment in quick if moment > last.at), last.at + _HOURLY)


def password_retry_at(rejection: Rejection, login: str, now: datetime) -> datetime:
    """Providers lock an account that keeps offering a wrong password. A new one may be tried at once."""
    if login != rejection.login or now < rejection.at:
        return now
    return rejection.at + PASSWORD_PAUSE
