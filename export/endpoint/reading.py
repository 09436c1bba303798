"""The read endpoint: GET and HEAD, behind a token, of nothing but what was published."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from export.endpoint.access import admits, admits_to_setup, offered_token
from export.endpoint.exported import exported_file, latest_publication
from export.endpoint.feed import calendar_feed
from export.endpoint.page import brief_page
from export.endpoint.rate import Rate
from export.endpoint.replies import Clock, content, plain
from export.endpoint.setup_page import setup_page
from export.phone.clients import CLIENTS, filled_in
from export.phone.pairing import FEED_PATH, SETUP_PATH, pairing_of
from export.phone.tokens import Token
from resources.config import load_config
from resources.home import Home

READS_A_MINUTE = 600
_UNKNOWN_TYPE = "application/octet-stream"
_TYPES = {".json": "application/json", ".txt": "text/plain", ".md": "text/plain"}


@dataclass(frozen=True)
class ReadEndpoint:
    home: Home
    clock: Clock
    _rate: Rate = field(default_factory=lambda: Rate(READS_A_MINUTE, "requests"), init=False)

    async def __call__(self, request: Request) -> Response:
        if request.method not in ("GET", "HEAD"):
            return plain(405, "This endpoint only reads.", {"Allow": "GET, HEAD"})
        return await run_in_threadpool(self._answer, request)

    def _answer(self, request: Request) -> Response:
        path: str = request.scope["path"]
        if path.startswith(SETUP_PATH):
            return self._setup(request, *path.removeprefix(SETUP_PATH).partition("/")[::2])
        is_admitted = self._admits(request, path)
        # Apart, so that neither a stranger nor a calendar service can use up the phone's share.
        caller = "stranger" if not is_admitted else "calendar" if path == FEED_PATH else "phone"
        if refusal := self._rate.refusal(caller, self.clock()):
            return refusal
        if not is_admitted:
            challenge = {"WWW-Authenticate": 'Basic realm="Brief", charset="UTF-8"'}
            return plain(401, "A token is needed. On the server, run: cos phone token", challenge)
        if path == "/":
            return content(request, brief_page(self.home, self.clock()), "text/html")
        if path == FEED_PATH:
            return self._feed(request)
        body = exported_file(self.home, path.removeprefix("/"))
        if body is None:
            return plain(404, "There is no such file.")
        return content(request, body, _TYPES.get(PurePosixPath(path).suffix, _UNKNOWN_TYPE))

    def _admits(self, request: Request, path: str) -> bool:
        offered = offered_token(request.headers.get("authorization", ""))
        if admits(self.home, Token.READ, offered):
            return True
        return path == FEED_PATH and admits(self.home, Token.FEED, request.query_params.get("token", offered))

    def _feed(self, request: Request) -> Response:
        settings = load_config(self.home).settings
        if not settings.phone.calendar_feed:
            return plain(404, "The feed is off. On the server, run: cos config set phone.calendar_feed true")
        try:
            publication = latest_publication(self.home)
        except ValidationError:
            # On an error a calendar keeps its last copy, and with it the dates and the alarm.
            return plain(503, "The latest brief is damaged. On the server, run: cos doctor")
        return content(request, calendar_feed(publication, self.clock(), settings.zone), "text/calendar")

    def _setup(self, request: Request, offered: str, file_name: str) -> Response:
        if not admits_to_setup(self.home, offered, self.clock()):
            text = "This link has expired. For a new one, run on the server: cos phone setup"
            return self._rate.refusal("stranger", self.clock()) or plain(403, text)
        pairing = pairing_of(self.home, load_config(self.home).settings.phone)
        headers = {"Cache-Control": "no-store"}
        if not file_name:
            return content(request, setup_page(pairing, offered), "text/html", headers)
        for client in CLIENTS.values():
            if client.file_name == file_name:
                headers["Content-Disposition"] = f'attachment; filename="{file_name}"'
                return content(request, filled_in(client, pairing).encode(), _UNKNOWN_TYPE, headers)
        return plain(404, "There is no such file.")
