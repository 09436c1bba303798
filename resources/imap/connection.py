"""One encrypted, logged-in connection, and the few things that it may ask."""

import imaplib
import logging
import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from imapclient import IMAPClient

from resources.imap import syntax
from resources.imap.syntax import Fields, Piece, Value
from resources.imap.wire import DroppedError, OutOfTimeError, Patience, Wire

_PAGE = 5000
_LIMITED_PAGE = 1000  # RFC 9738 asks a server that sets a limit to allow this many
_THROTTLING = re.compile(
    rb"\[(?:LIMIT|OVERQUOTA)\]|throttl|too many|maximum number of conn|bandwidth|rate.?limit"
    rb"|authenticated but not connected",
    re.IGNORECASE,
)
_SEARCH_CUT_SHORT = re.compile(rb"OK \[MESSAGELIMIT \d+ (\d+)\]")

# Its warnings quote the server, and with no handler Python would print them.
logging.getLogger("imapclient").addHandler(logging.NullHandler())


class RefusedError(Exception):
    """The server answered NO or BAD, or left out what it was asked for. The connection is still good."""


class ThrottledError(Exception):
    """The server wants to be left alone for a while."""


@dataclass(frozen=True)
class Examined:
    uidvalidity: int
    exists: int
    uid_next: int  # zero if the server did not say


class _Client(IMAPClient):  # type: ignore[misc]
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        encrypted = isinstance(wire.sock, ssl.SSLSocket)
        # Given no time-out, imapclient would clear the socket's.
        super().__init__(wire.host, wire.port, ssl=encrypted, timeout=wire.sock.gettimeout())
        wire.debug = 0  # imapclient turns on a log that would hold the password and the mail

    def _create_IMAP4(self) -> Wire:
        return self._wire


class Connection:
    def __init__(self, host: str, port: int, context: ssl.SSLContext | None, patience: Patience) -> None:
        """With no `context`, nothing but `start_tls` can follow."""
        try:
            self._wire = Wire(host, port, context, patience)
        except imaplib.IMAP4.error as error:
            if "BYE" in str(error):
                raise ThrottledError from None
            raise DroppedError from None
        self._client = _Client(self._wire)
        self._capabilities = {name.upper() for name in self._wire.capabilities}
        self.allowlist = self._wire.allowlist

    @property
    def verdict(self) -> bytes:
        """The server's own words, to tell one refusal from another. They are never shown or stored."""
        return self._wire.verdict

    @property
    def page(self) -> int:
        """How many messages one command may ask about."""
        limited = any(name.startswith("MESSAGELIMIT=") for name in self._capabilities)
        return _LIMITED_PAGE if limited else _PAGE

    def offers(self, capability: str) -> bool:
        return capability in self._capabilities

    def start_tls(self, context: ssl.SSLContext) -> None:
        with self._exchange():
            self._client.starttls(context)
        self._capabilities = {name.upper() for name in self._wire.capabilities}

    def log_in(self, user: str, password: str) -> None:
        """Makes exactly one attempt."""
        quotable = syntax.is_quotable((user + password).encode())
        with self._exchange():
            if self.offers("AUTH=PLAIN") and (self.offers("LOGINDISABLED") or not quotable):
                self._client.plain_login(user, password)
            elif quotable:
                # imaplib quotes the password, but not the user.
                self._client.login(syntax.quoted(user.encode()), password)
            else:
                self._ask("LOGIN", syntax.quoted(user.encode()), self._last_argument(password.encode()))
                self._wire.state = "AUTH"

    def introduce(self) -> None:
        """Learns what is offered after login, and sends the ID without which NetEase opens no folder."""
        with suppress(RefusedError), self._exchange():
            self._capabilities = {syntax.word(name).upper() for name in self._client.capabilities()}
        if self.offers("ID"):
            with suppress(RefusedError), self._exchange():
                self._ask("ID", '("name" "personal-cos" "version" "1")')

    def list_folders(self) -> list[list[Value]]:
        with self._exchange():
            self._ask("LIST", '""', '"*"')
        return [syntax.parse(response) for response in syntax.responses(self._heard("LIST"))]

    def examine(self, name: bytes) -> Examined:
        # imapclient's select_folder re-encodes the name, and newer imaplibs' select can't take a literal.
        self._wire.state, self._wire.is_readonly = "AUTH", True
        with self._exchange():
            self._ask("EXAMINE", self._last_argument(name))
        self._wire.state = "SELECTED"
        uidvalidity, exists = self._numbers("UIDVALIDITY"), self._numbers("EXISTS")
        if not uidvalidity or not exists:
            raise self._failure()
        return Examined(uidvalidity[-1], exists[-1], max(self._numbers("UIDNEXT"), default=0))

    def search(self, criteria: str) -> set[int]:
        """iCloud sends no SEARCH response at all when nothing matches."""
        uids: set[int] = set()
        below, reached = "", 2**32
        while True:
            with self._exchange():
                self._ask("UID", "SEARCH", criteria + below)
            uids.update(self._numbers("SEARCH"))
            cut = _SEARCH_CUT_SHORT.match(self.verdict)
            if not cut or not 1 < int(cut[1]) < reached:
                return uids - {0}
            reached = int(cut[1])
            below = f" UID 1:{reached - 1}"

    def fetch_by_position(self, positions: str, items: str) -> tuple[list[tuple[int, int, Fields]], int]:
        """The answers, and the largest count of messages that the server announced meanwhile."""
        with self._exchange():
            self._ask("FETCH", positions, f"({items})")
        return list(syntax.fetched(self._heard("FETCH"))), max(self._numbers("EXISTS"), default=0)

    def fetch(self, uids: list[int], items: str, into: dict[int, Fields]) -> None:
        """Whatever arrives is put `into`, even if the command then fails."""
        try:
            with self._exchange():
                self._ask("UID", "FETCH", syntax.uid_set(uids), f"(UID {items})")
        finally:
            asked = set(uids)
            for _, uid, fields in syntax.fetched(self._heard("FETCH")):
                if uid in asked:
                    into.setdefault(uid, {}).update(fields)

    def close(self, *, politely: bool) -> None:
        if politely:
            with suppress(DroppedError, OutOfTimeError, RefusedError, ThrottledError), self._exchange():
                self._client.logout()
        with suppress(OSError):
            self._wire.shutdown()

    def _last_argument(self, text: bytes) -> bytes | None:
        """What can't be quoted is left with imaplib, which appends it as a literal."""
        if syntax.is_quotable(text):
            return syntax.quoted(text)
        self._wire.literal = text  # type: ignore[assignment]
        return None

    def _ask(self, command: str, *arguments: str | bytes | None) -> None:
        self._wire.untagged_responses.clear()
        status, _ = self._wire._simple_command(command, *arguments)
        if status != "OK":
            raise self._failure()

    def _heard(self, kind: str) -> list[Piece]:
        return self._wire.untagged_responses.pop(kind, [])

    def _numbers(self, kind: str) -> list[int]:
        lines = [line for line in self._heard(kind) if isinstance(line, bytes)]
        return [syntax.number(token) for line in lines for token in line.split() if token.isdigit()]

    @contextmanager
    def _exchange(self) -> Iterator[None]:
        """Replaces the libraries' errors, whose text quotes the server, with ours."""
        try:
            yield
        except (imaplib.IMAP4.error, UnicodeError):
            raise self._failure() from None

    def _failure(self) -> Exception:
        # Gmail adds [THROTTLED] to answers that are slow but good, so an OK is never throttling.
        if not self.verdict.startswith(b"OK") and _THROTTLING.search(self.verdict):
            return ThrottledError()
        if self.verdict.startswith((b"OK", b"NO", b"BAD")) and "BYE" not in self._wire.untagged_responses:
            return RefusedError()
        return DroppedError()
