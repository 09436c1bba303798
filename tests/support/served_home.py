"""A data home with both real endpoints on loopback, a clock to set, and briefs to order."""

import http.client
import threading
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest

from export.endpoint.binding import listen
from export.endpoint.dropping import DropEndpoint
from export.endpoint.reading import ReadEndpoint
from export.endpoint.server import web_server
from export.phone.tokens import Token, token_of
from resources.config import set_values
from resources.files import write_atomically
from resources.home import Home
from rules.records.publication import Brief, BriefSection, Entry, Publication, PublishedItem

# 12:00 on Wednesday in Sydney, where the test phones are. Daylight saving is in force there.
NOON = datetime(2026, 1, 14, 1, 0, tzinfo=UTC)
ZONE = "Australia/Sydney"
HOSTILE = "-n $(touch pwned) `touch pwned`; '\"><script>alert(1)</script> \\ %s é𝄞"


def hours(count):
    return NOON + timedelta(hours=count)


def item(id="k3f9", visibility="act", title="Example Energy: payment failed", **fields):
    return PublishedItem(id=id, domain="email", visibility=visibility, title=title, **fields)


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()


def request(port, method, path, headers=None, body=None):
    """The path is sent as written, with no tidying."""
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    try:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read())
    finally:
        connection.close()


class ServedHome:
    def __init__(self, root):
        self.home = Home(root)
        self.now = NOON
        self._sequence = 0
        self._sockets = [listen(ip_address("127.0.0.1"), 0) for _ in range(2)]
        self.port, self.drop_port = (each.getsockname()[1] for each in self._sockets)
        self.endpoints = {
            self.port: ReadEndpoint(self.home, lambda: self.now),
            self.drop_port: DropEndpoint(self.home, lambda: self.now),
        }
        self._server = web_server(self.endpoints)
        self._thread = threading.Thread(target=self._server.run, args=(self._sockets,), daemon=True)
        self._thread.start()
        set_values(self.home, {"timezone": ZONE, "phone.port": self.port, "phone.drop_port": self.drop_port})

    def configure(self, **phone):
        set_values(self.home, {f"phone.{key}": value for key, value in phone.items()})

    def stop(self, *, wait=True):
        self._server.should_exit = self._server.force_exit = True
        if wait:
            self._thread.join()

    def bearer(self, token=Token.READ):
        return {"Authorization": f"Bearer {token_of(self.home, token)}"}

    def get(self, path, **headers):
        return request(self.port, "GET", path, self.bearer() | headers)

    def post(self, path, body, headers=None):
        return request(self.drop_port, "POST", path, self.bearer(Token.DROP) | (headers or {}), body)

    def publish(self, at=NOON, *, items=(), warnings=(), sections=None, **fields):
        """Unless told otherwise, mail was read at `at` and the brief is stale six hours later."""
        self._sequence += 1
        name = f"p{self._sequence}"
        headline = items[0].title if items else "Nothing changed."
        entries = tuple(Entry(text=each.title, item_id=each.id) for each in items)
        brief = Brief(title="Brief", sections=sections or [BriefSection(heading="Act", entries=entries)])
        text = self.home.exported_brief(at, name, "txt")
        write_atomically(text.with_suffix(".json"), brief.model_dump_json())
        act = sum(each.visibility == "act" for each in items)
        defaults = {
            "publication_id": name,
            "sequence": self._sequence,
            "published_at": at,
            "stale_after": at + timedelta(hours=6),
            "timezone": ZONE,
            "brief": {
                "path": text.relative_to(self.home.export).as_posix(),
                "sha256": write_atomically(text, f"Brief {name}\n{headline}\n"),
            },
            "headline": headline,
            "counts": {"act": act, "review": len(items) - act, "note": 0, "warnings": len(warnings)},
            "coverage_confirmed": True,
            "covered_through": at,
            "emergency": False,
        }
        publication = Publication(**defaults | fields, items=items, warnings=warnings)
        self.point_at(publication)
        return publication

    def point_at(self, publication):
        write_atomically(self.home.latest(), publication.model_dump_json())


@pytest.fixture
def served(tmp_path):
    home = ServedHome(tmp_path / "home")
    yield home
    home.stop(wait=False)
