"""The drop endpoint: a POST to /KIND adds one file to that kind's drop folder, and that is all it can do."""

import asyncio
from collections import deque
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from export.endpoint.access import admits, offered_token
from export.endpoint.replies import Clock, plain
from export.phone.tokens import Token
from resources.drop import KINDS, add_drop
from resources.home import Home
from rules.errors import CosError, InputError

POSTS_A_MINUTE = 60
_BODY_SECONDS = 30


@dataclass(frozen=True)
class DropEndpoint:
    home: Home
    clock: Clock
    _recent: deque[datetime] = field(default_factory=lambda: deque(maxlen=POSTS_A_MINUTE), init=False)

    async def __call__(self, request: Request) -> Response:
        if request.method != "POST":
            return plain(405, "This endpoint only takes POST.", {"Allow": "POST"})
        if not admits(self.home, Token.DROP, offered_token(request.headers.get("authorization", ""))):
            text = "The drop token is needed. On the server, run: cos phone token --for drop"
            return plain(401, text, {"WWW-Authenticate": "Bearer"})
        # Counted after the token, so that a stranger can't use up the phone's share.
        if self._too_soon():
            return plain(429, f"The limit is {POSTS_A_MINUTE} posts a minute.", {"Retry-After": "60"})
        kind = KINDS.get(request.scope["path"].strip("/"))
        if kind is None:
            return plain(404, f"Post to one of: {', '.join('/' + name for name in KINDS)}")
        try:
            body = await asyncio.wait_for(_body(request, kind.most_bytes), _BODY_SECONDS)
        except (TimeoutError, ClientDisconnect):
            return plain(408, "The body did not arrive. Nothing was stored.", {"Connection": "close"})
        if body is None:
            return plain(413, f"The limit is {kind.most_bytes:,} bytes.", {"Connection": "close"})
        try:
            # Not in a thread: taking one post at a time is what keeps the cap on waiting files exact.
            add_drop(self.home, kind, body, self.clock(), request.headers.get("idempotency-key", ""))
        except CosError as error:
            return plain(400 if isinstance(error, InputError) else 507, str(error))
        except OSError as error:
            return plain(507, f"The server could not store it ({error.strerror}). Try again later.")
        return plain(202, "Stored. The next brief takes it in.")

    def _too_soon(self) -> bool:
        now = self.clock()
        if len(self._recent) == POSTS_A_MINUTE and abs(now - self._recent[0]) < timedelta(minutes=1):
            return True
        self._recent.append(now)
        return False


async def _body(request: Request, most_bytes: int) -> bytes | None:
    if int(request.headers.get("content-length", 0)) > most_bytes:
        return None
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most_bytes:
            return None
    return bytes(body)
