"""The way in for every message, whichever reader met it."""

from datetime import datetime

from resources.mail.folder_roles import READING_ORDER, folder_role
from resources.mail.headers import Headers, read_headers
from resources.mail.normalizer import Normalizer, Origin
from resources.mail.structure import Part, RawMail
from resources.own_secrets import own_secret
from resources.sources import Assignment, Intake
from rules.email.boundary import Side, side_of
from rules.email.envelope import FolderRole, MailEnvelope, MailLocator, Withheld
from rules.records.base import sha256
from rules.records.coverage import Outcome

__all__ = ["READING_ORDER", "MailIntake", "folder_role"]

_RANKS = {FolderRole.MAIL: 1, FolderRole.SENT: 2}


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

    def wants(self, header: bytes, size: int, key: str, role: FolderRole) -> bool:
        """False, with the sighting recorded, when the header alone shows work mail or a duplicate."""
        headers = read_headers(header)
        if self._passes_over_work(headers, key, role):
            return False
        fingerprint = _fingerprint(headers, size)
        if fingerprint is None:
            return True
        if self._intake.recognises(fingerprint, _rank(role)):
            self._intake.pass_over(Outcome.DUPLICATE, key, fingerprint, _rank(role))
            return False
        self._fingerprints[key] = fingerprint
        return True

    def take(self, raw: RawMail, key: str, locator: MailLocator) -> None:
        """Safe without `wants`: a reader that already holds the body need not ask."""
        headers = read_headers(raw.header, raw.root)
        if not self._passes_over_work(headers, key, locator.role):
            known = self._intake.knows(headers.sender)
            self._store(self._normalizer.envelope(raw, headers, locator, known), key)

    def take_unreadable(
        self, header: bytes, key: str, locator: MailLocator, received_at: datetime | None
    ) -> None:
        """For a message whose structure or body could not be had. `header` may be empty."""
        headers = read_headers(header)
        if not self._passes_over_work(headers, key, locator.role):
            raw = RawMail(header, Part("1", "text/plain"), {}, (), received_at)
            known = self._intake.knows(headers.sender)
            self._store(self._normalizer.unreadable(raw, headers, locator, known), key)

    def _passes_over_work(self, headers: Headers, key: str, role: FolderRole) -> bool:
        if side_of(headers.correspondents, self._settings) is not Side.WORK:
            return False
        # The same message under a second label is not more work mail.
        fingerprint = sha256(f"work {headers.digest}")
        again = bool(headers.message_id) and self._intake.recognises(fingerprint, 0)
        self._intake.pass_over(Outcome.DUPLICATE if again else Outcome.WORK, key, fingerprint, _rank(role))
        return True

    def _store(self, envelope: MailEnvelope, key: str) -> None:
        content, role = envelope.content, envelope.source_locator.role
        fingerprint = self._fingerprints.pop(key, None)
        if fingerprint is None or content.withheld is Withheld.UNREADABLE:
            # Another copy may be readable, so this one must not stand for it.
            fingerprint = envelope.source_id
        parties = {FolderRole.MAIL: (content.sender,), FolderRole.SENT: content.to + content.cc}
        self._intake.store(envelope, key, fingerprint, _rank(role), [p for p in parties.get(role, ()) if p])


def _rank(role: FolderRole) -> int:
    return _RANKS.get(role, 0)


def _fingerprint(headers: Headers, size: int) -> str | None:
    """None when the header says too little to tell this message from another."""
    if not (headers.message_id and headers.date):
        return None
    return sha256(f"{size} {headers.digest}")
