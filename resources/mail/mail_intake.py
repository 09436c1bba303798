"""The way in for every message, whichever reader met it."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from typing import NamedTuple

from resources.mail.folder_roles import READING_ORDER, folder_role
from resources.mail.headers import Headers, read_headers
from resources.mail.normalizer import Normalizer, Origin
from resources.mail.structure import Part, RawMail
from resources.own_secrets import own_secret
from resources.sources import Assignment, EnvelopeLine, Intake
from resources.steps import Steps
from resources.workers import Workers
from rules.email.boundary import Side, side_of
from rules.email.envelope import FolderRole, MailEnvelope, MailLocator, Withheld, with_known_sender
from rules.records.base import line_of, sha256
from rules.records.coverage import Outcome

__all__ = ["READING_ORDER", "MailIntake", "folder_role"]

_RANKS = {FolderRole.MAIL: 1, FolderRole.SENT: 2}
_Message = tuple[RawMail, Headers, MailLocator, str]  # the last is its key


class _Normalized(NamedTuple):
    envelope: MailEnvelope | EnvelopeLine  # the second, once it has crossed from a worker
    key: str
    rank: int
    is_readable: bool
    parties: list[str]
    sender: str  # whom a mixed thread's envelope may not name

    @classmethod
    def of(cls, envelope: MailEnvelope, sender: str, key: str) -> "_Normalized":
        content, role = envelope.content, envelope.source_locator.role
        named = {FolderRole.MAIL: (content.sender,), FolderRole.SENT: content.to + content.cc}.get(role, ())
        is_readable, parties = content.withheld is not Withheld.UNREADABLE, list(filter(None, named))
        return cls(envelope, key, _rank(role), is_readable, parties, sender)

    def __reduce__(self) -> tuple[object, ...]:
        assert isinstance(self.envelope, MailEnvelope)
        return _Normalized, (EnvelopeLine(self.envelope.source_id, line_of(self.envelope)), *self[1:])

    def from_known_sender(self) -> MailEnvelope | EnvelopeLine:
        if isinstance(self.envelope, EnvelopeLine):
            return EnvelopeLine(self.envelope.source_id, with_known_sender(self.envelope.line))
        return self.envelope.model_copy(update={"known_sender": True})


class MailIntake:
    """`key` is the intake's locator for the place where the message was met."""

    def __init__(self, assignment: Assignment, intake: Intake) -> None:
        home = assignment.home
        origin = Origin(assignment.source.kind, assignment.name, assignment.run_id, assignment.at)
        self._normalizer = Normalizer(
            assignment.settings, origin, own_secret(home, "redaction").encode(), home.rule_pack("email")
        )
        self._settings = assignment.settings
        self._intake = intake
        self._fingerprints: dict[str, str] = {}
        self._normalize = Steps(self._with_text).then(self._stored_form)
        self._workers = Workers(self._normalize)
        self._is_in_bulk = False
        self._on_their_way: set[str | None] = set()  # the fingerprints of mail that the workers hold

    @contextmanager
    def in_bulk(self) -> Iterator[None]:
        """In here `take` may return before it has stored. By the end all is stored, in the order taken.

        Within another such block, it leaves the workers running for the next.
        """
        was_in_bulk, self._is_in_bulk = self._is_in_bulk, True
        with ExitStack() as workers:
            workers.callback(self._workers.close)
            try:
                yield
            finally:
                self._is_in_bulk = was_in_bulk
                self._settle()
            if was_in_bulk:
                workers.pop_all()

    def expect(self, headers: Iterable[bytes]) -> None:
        """Headers that `wants` is about to be given. They are read faster one straight after another."""
        for header in headers:
            read_headers(header)

    def wants(self, header: bytes, size: int, key: str, role: FolderRole) -> bool:
        """False, with the sighting recorded, when the header alone shows work mail or a duplicate."""
        headers = read_headers(header)
        if self._passes_over_work(headers, key, role):
            return False
        fingerprint = _fingerprint(headers, size)
        if fingerprint is None:
            return True
        if fingerprint in self._on_their_way:
            self._settle()
        if self._intake.recognises(fingerprint, _rank(role)):
            self._intake.pass_over(Outcome.DUPLICATE, key, fingerprint, _rank(role))
            return False
        self._fingerprints[key] = fingerprint
        return True

    def take(self, raw: RawMail, key: str, locator: MailLocator) -> None:
        """Safe without `wants`: a reader that already holds the body need not ask."""
        headers = read_headers(raw.header, raw.root)
        if self._passes_over_work(headers, key, locator.role):
            return
        message = (raw, headers, locator, key)
        if self._is_in_bulk:
            self._on_their_way.add(self._fingerprints.get(key))
            self._store_all(self._workers.put(message, len(raw.header) + sum(map(len, raw.bodies.values()))))
        else:
            self._store_all([self._normalize(message)])

    def take_unreadable(
        self, header: bytes, key: str, locator: MailLocator, received_at: datetime | None
    ) -> None:
        """For a message whose structure or body could not be had. `header` may be empty."""
        headers = read_headers(header)
        if not self._passes_over_work(headers, key, locator.role):
            raw = RawMail(header, Part("1", "text/plain"), {}, (), received_at)
            self._settle()
            envelope = self._normalizer.unreadable(raw, headers, locator, known=False)
            self._store_all([_Normalized.of(envelope, headers.sender, key)])

    def _with_text(self, message: _Message) -> tuple[_Message, str | None]:
        return message, self._normalizer.text(message[0], message[1])

    def _stored_form(self, read: tuple[_Message, str | None]) -> _Normalized:
        (raw, headers, locator, key), text = read
        envelope = self._normalizer.storable(raw, headers, locator, known=False, text=text)
        return _Normalized.of(envelope, headers.sender, key)

    def _settle(self) -> None:
        self._store_all(self._workers.drain())

    def _store_all(self, normalized: Iterable[_Normalized]) -> None:
        """Whether a sender is known depends on the mail before, so it is asked only now."""
        for each in normalized:
            fingerprint = self._fingerprints.pop(each.key, None)
            self._on_their_way.discard(fingerprint)
            if fingerprint is None or not each.is_readable:
                # Another copy may be readable, so this one must not stand for it.
                fingerprint = each.envelope.source_id
            envelope = each.from_known_sender() if self._intake.knows(each.sender) else each.envelope
            self._intake.store(envelope, each.key, fingerprint, each.rank, each.parties)

    def _passes_over_work(self, headers: Headers, key: str, role: FolderRole) -> bool:
        if side_of(headers.correspondents, self._settings) is not Side.WORK:
            return False
        # The same message under a second label is not more work mail.
        fingerprint = sha256(f"work {headers.digest}")
        again = bool(headers.message_id) and self._intake.recognises(fingerprint, 0)
        self._intake.pass_over(Outcome.DUPLICATE if again else Outcome.WORK, key, fingerprint, _rank(role))
        return True


def _rank(role: FolderRole) -> int:
    return _RANKS.get(role, 0)


def _fingerprint(headers: Headers, size: int) -> str | None:
    """None when the header says too little to tell this message from another."""
    if not (headers.message_id and headers.date):
        return None
    return sha256(f"{size} {headers.digest}")
