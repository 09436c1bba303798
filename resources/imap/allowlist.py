"""Deciding which bytes may go to a mail server. Whatever is not described here is refused."""

import re
from collections.abc import Iterable, Mapping

from rules.errors import CosError

_STRING = rb'(?:"(?:[^"\\]|\\["\\])*"|[^\s"(){\\]+|\{\d+\})'
_NUMBERS = rb"[\d:,*]+"
_SEARCH_KEY = rb"(?:UID %s|(?:SINCE|BEFORE) \d\d-[A-Za-z]{3}-\d{4})" % _NUMBERS

# SELECT is absent because even reading through it clears \Recent.
_ARGUMENTS = {
    "CAPABILITY": rb"",
    "NOOP": rb"",
    "LOGOUT": rb"",
    "STARTTLS": rb"",
    "AUTHENTICATE": rb" PLAIN",
    "LOGIN": rb" %s %s" % (_STRING, _STRING),
    "ID": rb' \((?:"[^"\\]*" ?)+\)',
    "LIST": rb' "" "\*"',
    "EXAMINE": rb" %s" % _STRING,
    "UID SEARCH": rb"(?: %s)+" % _SEARCH_KEY,
    "FETCH": rb" (?P<numbers>%s) \((?P<items>.+)\)" % _NUMBERS,
    "UID FETCH": rb" (?P<numbers>%s) \((?P<items>.+)\)" % _NUMBERS,
}
ALLOWED_COMMANDS = frozenset(_ARGUMENTS)
_BEFORE_ENCRYPTION = frozenset({"CAPABILITY", "STARTTLS", "LOGOUT"})

_COMMAND = re.compile(rb"[A-Za-z0-9]+ (?P<verb>(?:UID )?[A-Z]+)(?P<arguments>.*)")
_LITERAL = re.compile(rb" \{(\d+)\}$")
_SASL_ANSWER = re.compile(rb"[A-Za-z0-9+/=]*|\*")
_ITEM = re.compile(rb"(?:[^ \[]|\[[^\]]*\])+|\[")
_METADATA = re.compile(
    rb"UID|FLAGS|INTERNALDATE|RFC822\.SIZE|BODYSTRUCTURE|X-GM-MSGID|X-GM-LABELS"
    rb"|BODY\.PEEK\[HEADER\.FIELDS \([A-Za-z0-9 -]+\)\]"
)
_TEXT = re.compile(rb"BODY\.PEEK\[(?P<section>\d+(?:\.\d+)*(?:\.HEADER)?)\]<0\.\d+>")


class ForbiddenCommandError(CosError):
    def __init__(self) -> None:
        super().__init__(
            "cos stopped itself from sending a command that is not on its read-only list. "
            "The mailbox is unchanged. This is a fault in cos: please report it.",
            "command_refused",
        )


class Allowlist:
    """Follows one connection's outgoing stream, however it is cut into pieces.

    A line is held back until it is whole and has been checked. Bytes count as a literal or as an
    AUTHENTICATE answer only once the server has asked for them: had it declined, it would take
    the same bytes for a command.
    """

    def __init__(self) -> None:
        self._held = b""
        self._text_sections: Mapping[int, frozenset[str]] = {}
        self._announced: int | None = None  # the size of the literal that ends the last line
        self._authenticating = False
        self._invited = False

    def permit_text(self, sections: Mapping[int, Iterable[str]]) -> None:
        """Name, by UID, the only body sections that may be fetched, until the next EXAMINE."""
        self._text_sections = {uid: frozenset(names) for uid, names in sections.items()}

    def invite(self) -> None:
        """The server has sent a continuation request."""
        self._invited = True

    def admit(self, data: bytes, *, encrypted: bool) -> bytes:
        """The bytes that may be transmitted now. If it raises, none of `data` may be."""
        waiting, self._held = self._held + data, b""
        admitted = b""
        while True:
            literal = (self._announced or 0) if self._invited else 0
            end = waiting.find(b"\r\n", literal)
            if end < 0:
                self._held = waiting
                return admitted
            self._check_line(waiting[literal:end], encrypted)
            admitted, waiting = admitted + waiting[: end + 2], waiting[end + 2 :]

    def _check_line(self, line: bytes, encrypted: bool) -> None:
        invited, announced, authenticating = self._invited, self._announced, self._authenticating
        self._invited, self._announced, self._authenticating = False, None, False
        if invited and announced is not None:
            allowed = not line  # a literal is only ever a command's last argument
        elif invited and authenticating:
            allowed = bool(_SASL_ANSWER.fullmatch(line))
        else:
            allowed = self._allows_command(line, encrypted)
        if not allowed:
            raise ForbiddenCommandError

    def _allows_command(self, line: bytes, encrypted: bool) -> bool:
        command = _COMMAND.fullmatch(line)
        if not command or b"\r" in line or b"\0" in line:
            return False
        verb = command["verb"].decode()
        if verb not in (ALLOWED_COMMANDS if encrypted else _BEFORE_ENCRYPTION):
            return False
        arguments = re.fullmatch(_ARGUMENTS[verb], command["arguments"])
        if not arguments or (verb.endswith("FETCH") and not self._allows_items(verb, arguments)):
            return False
        if verb == "EXAMINE":
            self._text_sections = {}
        if literal := _LITERAL.search(line):
            self._announced = int(literal[1])
        self._authenticating = verb == "AUTHENTICATE"
        return True

    def _allows_items(self, verb: str, arguments: re.Match[bytes]) -> bool:
        for item in _ITEM.findall(arguments["items"]):
            if _METADATA.fullmatch(item):
                continue
            text = _TEXT.fullmatch(item)
            if not (text and verb == "UID FETCH" and self._is_text(arguments["numbers"], text["section"])):
                return False
        return True

    def _is_text(self, uids: bytes, section: bytes) -> bool:
        name = section.decode()
        for run in uids.split(b","):
            ends = run.split(b":")
            if len(ends) > 2 or not all(end.isdigit() for end in ends):
                return False
            span = range(min(map(int, ends)), max(map(int, ends)) + 1)
            if not all(name in self._text_sections.get(uid, ()) for uid in span):
                return False
        return True
