"""Fetching messages in batches, headers and then text, and handing them to the intake."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from resources.imap import syntax
from resources.imap.body_structure import mime_tree
from resources.imap.connection import Connection, RefusedError
from resources.imap.folders import GMAIL, Folder
from resources.imap.syntax import Fields
from resources.imap.wire import DroppedError
from resources.mail.mail_intake import MailIntake
from resources.mail.structure import FORWARDED_HEADER, HEADER_FIELDS, Part, RawMail, byte_limit, text_parts
from resources.sources import Intake
from rules.email.envelope import FolderRole, MailLocator
from rules.records.coverage import Outcome

_BATCH = 500
_BATCH_BYTES = 16 * 2**20
_SECOND_TRIES = 24  # commands to spend, in a folder, on telling the refused messages from the rest
_HEADER = "BODY[HEADER.FIELDS]"
_BLANK_BYTES = 4  # servers count the line ends of a part that is otherwise empty


@dataclass
class Destination:
    """Where an account's mail goes, and what the run has learnt about it."""

    intake: Intake
    mail: MailIntake
    undelivered_before: dict[str, int] = field(default_factory=dict)
    gmail_ids: set[int] = field(default_factory=set)


class _Heading(NamedTuple):
    uid: int
    header: bytes
    root: Part
    parts: list[Part]
    flags: tuple[str, ...]
    received_at: datetime | None
    role: FolderRole
    gmail_id: int


class Download:
    """One numbering of one folder. It outlives a connection, so as to learn which message breaks them."""

    def __init__(self, folder: Folder, uidvalidity: int, series: str, destination: Destination) -> None:
        self.series = series
        self.drafts: set[int] = set()
        self.withheld: set[int] = set()  # asked for, and passed over or refused by the server
        self._folder, self._uidvalidity, self._destination = folder, uidvalidity, destination
        self._drops: Counter[int] = Counter()
        self._headings: dict[int, _Heading] = {}  # of the messages whose text has not come
        self._second_tries = _SECOND_TRIES
        self._numbering = f"{folder.key}/{series}"

    def key(self, uid: int) -> str:
        return f"{self._numbering}/{uid}"

    def accounted_for(self, uids: Iterable[int]) -> set[int]:
        found: set[int] = set()
        for batch in syntax.uid_batches(uids, 10 * _BATCH):
            by_key = {self.key(uid): uid for uid in batch}
            found.update(by_key[key] for key in self._destination.intake.located(by_key))
        return found

    def fetch(self, connection: Connection, uids: set[int]) -> None:
        """Messages that have given trouble go last and alone, so that they can't hold up the rest."""
        wanted = uids - self.accounted_for(uids) - self.drafts
        before = self._destination.undelivered_before
        suspects = wanted.intersection(+self._drops)
        suspects.update(sorted(uid for uid in wanted if before and self.key(uid) in before)[:_SECOND_TRIES])
        alone = ([uid] for uid in sorted(suspects) if self._drops[uid] < 2)
        with self._destination.mail.in_bulk():
            for batch in (*syntax.uid_batches(wanted - suspects, _BATCH), *alone):
                for headings in _by_weight(self._fetch_headings(connection, batch)):
                    self._fetch_text(connection, headings)

    def give_up(self, uid: int) -> None:
        """Leave a review item in the place of a message that can't be had."""
        heading = self._headings.get(uid)
        header, received_at = (heading.header, heading.received_at) if heading else (b"", None)
        locator = self._locator(uid, heading.role if heading else self._folder.role)
        self._destination.mail.take_unreadable(header, self.key(uid), locator, received_at)

    def _fetch_headings(self, connection: Connection, uids: list[int]) -> Iterator[_Heading]:
        gmail = connection.offers(GMAIL)
        items = "FLAGS INTERNALDATE RFC822.SIZE" + (" X-GM-MSGID X-GM-LABELS" if gmail else "")
        items += f" BODY.PEEK[HEADER.FIELDS ({' '.join(HEADER_FIELDS)})] BODYSTRUCTURE"
        answers: dict[int, Fields] = {}
        self._ask(connection, uids, items, answers, lambda uid: _has_heading(answers.get(uid, {})))
        self._destination.mail.expect(_bytes(fields, _HEADER) for fields in answers.values())
        for uid in uids:
            fields = answers.pop(uid, {})
            if _has_heading(fields) and (heading := self._wanted(uid, fields)):
                self._headings[uid] = heading
                yield heading

    def _wanted(self, uid: int, fields: Fields) -> _Heading | None:
        """None if the header is enough to account for the message."""
        destination, key = self._destination, self.key(uid)
        flags = tuple(flag for flag in syntax.words(fields.get("FLAGS")) if flag.lower() != "\\recent")
        role = self._role(flags, syntax.words(fields.get("X-GM-LABELS")))
        gmail_id = syntax.number(fields.get("X-GM-MSGID"))
        header, received_at = _bytes(fields, _HEADER), syntax.instant(fields.get("INTERNALDATE"))
        # Outside Gmail a view may show Junk, which must not pass for mail that was rescued from it.
        rank = FolderRole.JUNK if self._folder.is_view and not gmail_id else role
        if role is FolderRole.DRAFTS:
            self.drafts.add(uid)
        elif gmail_id in destination.gmail_ids:
            destination.intake.pass_over(Outcome.DUPLICATE, key, f"gmail {gmail_id}", 0)
        elif destination.mail.wants(header, syntax.number(fields.get("RFC822.SIZE")), key, rank):
            if root := mime_tree(fields.get("BODYSTRUCTURE")):
                return _Heading(uid, header, root, text_parts(root), flags, received_at, role, gmail_id)
            destination.mail.take_unreadable(header, key, self._locator(uid, role), received_at)
        return None

    def _role(self, flags: tuple[str, ...], labels: tuple[str, ...]) -> FolderRole:
        # Only Gmail's own labels and the view's own flag count: a sender can't make mail a draft.
        if "\\Draft" in labels or (self._folder.is_view and "\\draft" in map(str.lower, flags)):
            return FolderRole.DRAFTS
        if self._folder.role is FolderRole.MAIL and "\\Sent" in labels and self._folder.name != "INBOX":
            return FolderRole.SENT
        return self._folder.role

    def _fetch_text(self, connection: Connection, headings: dict[int, _Heading]) -> None:
        alike: dict[str, list[int]] = defaultdict(list)
        for uid, heading in headings.items():
            alike[" ".join(f"BODY.PEEK[{p.number}]<0.{byte_limit(p)}>" for p in heading.parts)].append(uid)
        connection.allowlist.permit_text({uid: [p.number for p in h.parts] for uid, h in headings.items()})
        answers: dict[int, Fields] = {}

        def complete(uid: int) -> bool:
            return all(_has_text(answers.get(uid, {}), part) for part in headings[uid].parts)

        try:
            for items, uids in alike.items():
                if items:
                    self._ask(connection, uids, items, answers, complete)
        finally:
            for uid in filter(complete, headings):
                self._take(headings[uid], answers.get(uid, {}))

    def _take(self, heading: _Heading, fields: Fields) -> None:
        bodies = {p.number: _bytes(fields, f"BODY[{p.number}]")[: byte_limit(p)] for p in heading.parts}
        raw = RawMail(heading.header, heading.root, bodies, heading.flags, heading.received_at)
        self._destination.mail.take(raw, self.key(heading.uid), self._locator(heading.uid, heading.role))
        del self._headings[heading.uid]
        if heading.gmail_id:
            self._destination.gmail_ids.add(heading.gmail_id)

    def _ask(
        self,
        connection: Connection,
        uids: list[int],
        items: str,
        answers: dict[int, Fields],
        complete: Callable[[int], bool],
    ) -> None:
        """A server that refuses one message often leaves out the others too, so a refused batch is halved."""
        refused = False
        try:
            connection.fetch(uids, items, answers)
        except RefusedError:
            refused = True
        except DroppedError:
            for uid in [uid for uid in uids if not complete(uid)][:1]:
                self._drops[uid] += 1
                if self._drops[uid] > 1:
                    self.withheld.add(uid)
            raise
        missing = [uid for uid in uids if not complete(uid)]
        if not refused or len(uids) == 1:
            self.withheld.update(missing)
            return
        middle = len(missing) // 2
        for half in (missing[:middle], missing[middle:]):
            if half and self._second_tries > 0:
                self._second_tries -= 1
                self._ask(connection, half, items, answers, complete)

    def _locator(self, uid: int, role: FolderRole) -> MailLocator:
        return MailLocator(mailbox=self._folder.name, role=role, uidvalidity=self._uidvalidity, uid=uid)


def _by_weight(headings: Iterable[_Heading]) -> Iterator[dict[int, _Heading]]:
    group: dict[int, _Heading] = {}
    weight = 0
    for heading in headings:
        group[heading.uid] = heading
        weight += sum(min(part.size, byte_limit(part)) for part in heading.parts)
        if weight > _BATCH_BYTES:
            yield group
            group, weight = {}, 0
    if group:
        yield group


def _bytes(fields: Fields, name: str) -> bytes:
    value = fields.get(name)
    return value if isinstance(value, bytes) else b""


def _has_heading(fields: Fields) -> bool:
    return bool(_bytes(fields, _HEADER) and fields.get("BODYSTRUCTURE"))


def _has_text(fields: Fields, part: Part) -> bool:
    name = f"BODY[{part.number}]"
    may_be_blank = part.size <= _BLANK_BYTES or part.mime_type == FORWARDED_HEADER
    return name in fields if may_be_blank else bool(_bytes(fields, name))
