"""How often each caller may ask."""

from collections import defaultdict, deque
from datetime import datetime, timedelta

from starlette.responses import Response

from export.endpoint.replies import plain


class Rate:
    def __init__(self, a_minute: int, what: str) -> None:
        self._most, self._what = a_minute, what
        self._recent: defaultdict[str, deque[datetime]] = defaultdict(lambda: deque(maxlen=a_minute))

    def refusal(self, caller: str, now: datetime) -> Response | None:
        """Counts the request if it is let through. Say who is calling only once that is proven."""
        recent = self._recent[caller]
        if len(recent) == self._most and abs(now - recent[0]) < timedelta(minutes=1):
            return plain(429, f"The limit is {self._most} {self._what} a minute.", {"Retry-After": "60"})
        recent.append(now)
        return None
