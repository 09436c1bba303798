"""How far an account has been read, and so what the next run must ask for."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from pydantic import Field

from resources.imap.connection import Examined
from resources.sources import FIRST_LOOK_BACK
from rules.records.base import Instant, Record

OVERLAP = timedelta(hours=48)


@dataclass(frozen=True)
class Scope:
    """The messages of a folder that a run answers for: those in the window, and those above the cursor."""

    since: datetime
    until: datetime | None = None
    above_uid: int | None = None


class Progress(Record):
    confirmed_at: Instant | None = None
    newest_received: Instant | None = None  # by the server's clock, which ours may be ahead of


class FolderCursor(Progress):
    """Replaced only when both methods agree, so it never passes a message that is unaccounted for."""

    mailbox: str
    uidvalidity: int
    series: str  # names this numbering of the folder in locators
    last_uid: int
    uid_next: int
    overlap_from: Instant
    listed: bool = True  # kept when not, in case the folder comes back

    def numbers_hold(self, examined: Examined) -> bool:
        """A server restored from a backup may keep its UIDVALIDITY, and yet give out used UIDs again."""
        went_back = 0 < examined.uid_next < self.uid_next and examined.uid_next <= self.last_uid
        return examined.uidvalidity == self.uidvalidity and not went_back


class AccountCursor(Progress):
    account_alias: str
    look_back_from: Instant
    folders: dict[str, FolderCursor] = Field(default_factory=dict)
    undelivered: dict[str, int] = Field(default_factory=dict)  # runs that asked in vain, by locator

    def scope_above(self, folder: FolderCursor, at: datetime) -> Scope:
        since = min(at, folder.confirmed_at or at) - OVERLAP
        if self.is_ahead_of(at):
            return Scope(at - FIRST_LOOK_BACK, above_uid=folder.last_uid)
        return Scope(max(since, self.look_back_from), above_uid=folder.last_uid)

    def is_ahead_of(self, at: datetime) -> bool:
        """A first run by a clock that ran ahead has passed over today's mail, which is still to be read."""
        return self.look_back_from > at

    def scope_by_date(self, progress: Progress, at: datetime) -> Scope:
        """For a folder that is new or renumbered. It never reaches behind the first look-back."""
        # After a confirmation in the future, one of two clocks is wrong, and nothing can be taken as read.
        if not (progress.confirmed_at and progress.newest_received) or progress.confirmed_at > at:
            return Scope(min(self.look_back_from, at - FIRST_LOOK_BACK))
        reached = min(progress.confirmed_at, progress.newest_received)
        return Scope(max(self.look_back_from, min(reached - OVERLAP, at - FIRST_LOOK_BACK)))
