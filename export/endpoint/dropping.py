"""The drop endpoint: a POST to /KIND adds one file to that kind's drop folder, and that is all it can do."""

import asyncio
from dataclasses import dataclass, field

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from export.endpoint.access import admits, offered_token
from export.endpoint.rate import Rate
from export.endpoint.replies import Clock, plain
from export.phone.tokens import Token
from resources.config import load_config
from resources.drop import KINDS, add_cleaned_drop
from resources.home import Home
from resources.webhooks import posting, signing
from rules.errors import CosError, InputError

POSTS_A_MINUTE = 60
_BODY_SECONDS = 30
_WEBHOOKS = "webhooks/"
_STORED = "Stored. The next brief takes it in."


class _Refusal(Exception):
    def __init__(self, response: Response) -> None:
        self.response = response


@dataclass(frozen=True)
class DropEndpoint:
    home: Home
    clock: Clock
    _rate: Rate = field(default_factory=lambda: Rate(POSTS_A_MINUTE, "posts"), init=False)
    _one_webhook_at_a_time: asyncio.Lock = field(default_factory=asyncio.Lock, init=False)
    _one_cleaning_at_a_time: asyncio.Lock = field(default_factory=asyncio.Lock, init=False)

    async def __call__(self, request: Request) -> Response:
        if request.method != "POST":
            return plain(405, "This endpoint only takes POST.", {"Allow": "POST"})
        route: str = request.scope["path"].strip("/")
        try:
            if route.startswith(_WEBHOOKS):
                return await self._from_sender(request, route.removeprefix(_WEBHOOKS))
            return await self._from_phone(request, route)
        except _Refusal as refusal:
            return refusal.response
        except CosError as error:
            return plain(400 if isinstance(error, InputError) else 507, str(error))
        except OSError as error:
            return plain(507, f"The server could not store it ({error.strerror}). Try again later.")

    async def _from_phone(self, request: Request, route: str) -> Response:
        if not admits(self.home, Token.DROP, offered_token(request.headers.get("authorization", ""))):
            text = "The drop token is needed. On the server, run: cos phone token --for drop"
            return plain(401, text, {"WWW-Authenticate": "Bearer"})
        kind = KINDS.get(route)
        self._count(f"/{route}" if kind and kind.cleaner else "")  # a stream must not crowd out a correction
        if kind is None:
            return plain(404, f"Post to one of: {', '.join('/' + name for name in KINDS)}")
        body = await _body(request, kind.most_bytes, kind.body_seconds)
        if kind.cleaner:
            async with self._one_cleaning_at_a_time:
                body = await run_in_threadpool(kind.cleaned, self.home, body)
        # Not in a thread: taking one post at a time is what keeps the cap on waiting files exact.
        add_cleaned_drop(self.home, kind, body, self.clock(), request.headers.get("idempotency-key", ""))
        return plain(202, _STORED)

    async def _from_sender(self, request: Request, name: str) -> Response:
        """Its signature admits it. A sender gets no token, which would also let it correct items."""
        body, headers = await _body(request, posting.MOST_BYTES), request.headers
        settings, at = load_config(self.home).settings, self.clock()
        source = settings.sources.get(name)
        is_known = source and source.kind == posting.KIND and signing.has_key(self.home, name)
        if not (is_known and signing.is_signed(signing.signing_key(self.home, name), headers, body)):
            return plain(401, "The signature is wrong. On the server, see: cos source add webhook --help")
        if not signing.is_timely(headers, at):
            return plain(401, f"webhook-timestamp must be within {signing.TOLERANCE_SECONDS} seconds of now.")
        self._count(name)
        # In a thread, since redacting takes long enough to hold up the phone.
        async with self._one_webhook_at_a_time:
            is_new = await run_in_threadpool(
                posting.accept_post, self.home, settings, name, body, headers.get("webhook-id", ""), at
            )
        return plain(202, _STORED) if is_new else plain(200, "That message is already stored.")

    def _count(self, poster: str) -> None:
        """Call once the poster is known, so that nobody can use up another's share."""
        if refusal := self._rate.refusal(poster, self.clock()):
            raise _Refusal(refusal)


async def _body(request: Request, most_bytes: int, more_seconds: int = 0) -> bytes:
    too_big = _Refusal(plain(413, f"The limit is {most_bytes:,} bytes.", {"Connection": "close"}))
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise too_big
    body = bytearray()
    try:
        async with asyncio.timeout(_BODY_SECONDS + more_seconds):
            async for chunk in request.stream():
                body += chunk
                if len(body) > most_bytes:
                    raise too_big
    except (TimeoutError, ClientDisconnect):
        late = plain(408, "The body did not arrive. Nothing was stored.", {"Connection": "close"})
        raise _Refusal(late) from None
    return bytes(body)
