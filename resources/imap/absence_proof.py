"""Two ways of asking which messages a folder holds. They share no command and no boundary arithmetic."""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from resources.imap import syntax
from resources.imap.connection import Connection, RefusedError
from resources.imap.cursor import Scope
from resources.imap.syntax import Fields

_ZONE_MARGIN = timedelta(days=1)  # SINCE and BEFORE compare whole days, in a zone that we don't know
_FIRST_PAGE = 32


def search(connection: Connection, scope: Scope) -> set[int]:
    """The first method: the server's own search, by UID and by day, then trimmed to the instant."""
    new: set[int] = set()
    criteria = f"SINCE {_day(scope.since - _ZONE_MARGIN)}"
    if scope.until:
        criteria += f" BEFORE {_day(scope.until + 2 * _ZONE_MARGIN)}"
    if scope.above_uid is not None:
        # "UID n:*" always matches the last message, even when its UID is below n.
        new = {uid for uid in connection.search(f"UID {scope.above_uid + 1}:*") if uid > scope.above_uid}
    dated = connection.search(criteria) - new
    answers: dict[int, Fields] = {}
    for batch in syntax.uid_batches(dated, connection.page):
        with suppress(RefusedError):
            connection.fetch(batch, "INTERNALDATE", answers)
        for uid in batch:
            received = syntax.instant(answers.pop(uid, {}).get("INTERNALDATE"))
            if not received or (scope.since <= received and not (scope.until and received >= scope.until)):
                new.add(uid)
    return new


def _day(moment: datetime) -> str:
    return syntax.search_date(moment.astimezone(UTC).date())


@dataclass
class Census:
    """What a walk through a folder met."""

    in_scope: set[int] = field(default_factory=set)
    undated: set[int] = field(default_factory=set)
    miscounted: int = 0  # messages that the count promised and the walk did not meet, or the reverse
    lowest_uid: int = 0  # nothing below it was looked at
    highest_uid: int = 0
    newest: float = -math.inf


def take_census(connection: Connection, scope: Scope, exists: int) -> Census:
    """The second method: walk back by position from the last message, and check the folder's own count.

    It must directly follow EXAMINE. Positions then hold still, since a server may report no expunge
    during a FETCH by position. With a cursor, it stops once it is below both cursor and window.
    """
    census = Census()
    opens = scope.since.timestamp()
    closes = scope.until.timestamp() if scope.until else math.inf
    cursor = math.inf if scope.above_uid is None else scope.above_uid
    size = connection.page if scope.above_uid is None else _FIRST_PAGE
    high = exists
    while high > 0:
        low = max(1, high - size + 1)
        page = _page(connection, low, high, high == exists, census)
        for uid, received in page.items():
            if received is None and uid <= cursor:
                census.undated.add(uid)
            elif uid > cursor or (received is not None and opens <= received < closes):
                census.in_scope.add(uid)
        census.highest_uid = max([census.highest_uid, *page])
        census.newest = max([census.newest, *filter(None, page.values())])
        if not page:
            break
        lowest = min(page)
        if scope.above_uid is not None and low > 1 and lowest <= cursor and lowest not in census.in_scope:
            census.lowest_uid = lowest
            break
        high, size = low - 1, min(size * 4, connection.page)
    return census


def _page(connection: Connection, low: int, high: int, last: bool, census: Census) -> dict[int, float | None]:
    """When each message from position `low` to `high` was received, by UID."""
    try:
        # "*" reaches the true end, whether the count was too high or too low.
        answers, announced = connection.fetch_by_position(
            f"{low}:{'*' if last else high}", "UID INTERNALDATE"
        )
    except RefusedError:
        answers, announced = [], 0
    answers = [answer for answer in answers if "INTERNALDATE" in answer[2]]
    positions = {position for position, _, _ in answers}
    census.miscounted += sum(position not in positions for position in range(low, high + 1))
    census.miscounted += sum(position > max(high, announced) for position in positions)
    dates = {uid: syntax.instant(fields["INTERNALDATE"]) for _, uid, fields in answers}
    return {uid: received.timestamp() if received else None for uid, received in dates.items()}
