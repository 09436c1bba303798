"""What a scan of older mail may still take from an account. Every process that scans shares one ledger."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from resources.home import Home
from resources.ledger import Ledger
from resources.providers import provider_called
from resources.recent_runs import is_locked
from rules.errors import CosError
from rules.gaps import local_time
from rules.history import DAY, GAVE_WAY, MEGABYTE, PAUSED, Usage, back_off_until, budget_returns_at
from rules.records.settings import Settings

_UNKNOWN_SERVER_CONNECTIONS = 2
_ENTRIES_PER_BUDGET = 200
_SECONDS_BETWEEN_LOOKS = 0.1


class Pause(NamedTuple):
    until: datetime
    text: str


@dataclass(frozen=True)
class Allowance:
    home: Home
    settings: Settings
    source: str
    at: datetime

    @property
    def connections(self) -> int:
        if any(each.throttled for each in self._last_day()):
            return 1
        provider = provider_called(self.settings.sources[self.source].host)
        usual = provider.history_connections if provider else None
        return self.settings.history.connections or usual or _UNKNOWN_SERVER_CONNECTIONS

    @property
    def downloaded(self) -> int:
        return sum(each.downloaded for each in self._last_day())

    def pause(self) -> Pause | None:
        usage, megabytes = self._last_day(), self.settings.history.daily_mb
        causes = {
            budget_returns_at(usage, megabytes * MEGABYTE): (
                f"it has downloaded its {megabytes:,} MB for the day (history.daily_mb)"
            ),
            back_off_until(usage): "its server is limiting requests",
        }
        until = max(filter(None, causes), default=self.at)
        if until <= self.at:
            return None
        when = local_time(self.settings, until + timedelta(seconds=59))  # it is shown without its seconds
        return Pause(until, f'The scan of "{self.source}" is paused until {when}: {causes[until]}.')

    def note_throttling(self, *, alone: bool) -> None:
        self._ledger.append(Usage(at=self.at, source=self.source, throttled=True, alone=alone))

    @contextmanager
    def metering(self, *, gives_way: bool) -> Iterator[Callable[[int], None]]:
        """The meter is told of every byte, and raises a CosError when the connection has to be given up."""
        step = self.settings.history.daily_mb * MEGABYTE // _ENTRIES_PER_BUDGET
        unrecorded, next_look = 0, 0.0

        def record() -> None:
            nonlocal unrecorded
            if unrecorded:
                self._ledger.append(Usage(at=self.at, source=self.source, downloaded=unrecorded))
            unrecorded = 0

        def meter(size: int) -> None:
            nonlocal unrecorded, next_look
            unrecorded += size
            if unrecorded >= step:
                record()
                if pause := self.pause():
                    raise CosError(pause.text, PAUSED)
            if gives_way and time.monotonic() >= next_look:
                next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
                if brief_is_running(self.home):
                    raise CosError("The scan gave its connection to a brief.", GAVE_WAY)

        try:
            yield meter
        finally:
            record()

    @property
    def _ledger(self) -> Ledger[Usage]:
        return Ledger(self.home.ledger("history-usage"), Usage)

    def _last_day(self) -> list[Usage]:
        """Runs that began after this one count too."""
        return [each for each in self._ledger if each.source == self.source and abs(self.at - each.at) < DAY]


def allowances(home: Home, settings: Settings, at: datetime) -> list[Allowance]:
    names = [name for name, source in settings.sources.items() if source.kind == "imap"]
    return [Allowance(home, settings, name, at) for name in names]


def connections_allowed(home: Home, settings: Settings, at: datetime) -> int:
    """A run reads every account, so the strictest decides. Files alone gain nothing from a second run."""
    each = [allowance.connections for allowance in allowances(home, settings, at)]
    return min(each, default=settings.history.connections or 1)


def longest_pause(home: Home, settings: Settings, at: datetime) -> Pause | None:
    return max(filter(None, (each.pause() for each in allowances(home, settings, at))), default=None)


def brief_is_running(home: Home) -> bool:
    # Looking takes the lock for a moment, so one look may have met only another scan's.
    return all(is_locked(home, "run") for _ in range(3))
