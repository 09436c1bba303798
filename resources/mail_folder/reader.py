"""Reads a Maildir, an mbox, a folder of either, or saved .eml files. It opens files only to read them."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from pydantic import ValidationError

from resources.files import typed_path
from resources.mail.folder_roles import READING_ORDER
from resources.mail.headers import header_fields, parse_date, read_headers
from resources.mail.mail_intake import MailIntake
from resources.mail.mime import is_message, parse_message
from resources.mail_folder.folder_names import folder_name, legible, roles_of
from resources.mail_folder.layout import Entry, Listing, list_mail
from resources.mail_folder.second_count import Census, SecondCount
from resources.sources import FIRST_LOOK_BACK, Assignment, Cursor, Intake
from rules.email.envelope import FolderRole, MailLocator
from rules.plain_text import counted, one_line
from rules.records.base import Instant, Notice, Record
from rules.records.coverage import Proof, SourceReport, Tally
from rules.records.settings import Source

_ATTEMPTS = 3  # a file that is renamed or rewritten under us is found again by the next listing

_Choice = Callable[[Entry, bytes, datetime | None], bool]


class _FolderCursor(Record):
    """The intake knows what was taken. This knows what was left as too old, so that it stays left."""

    path: str
    since: Instant
    settled: bool = False  # whether one run has seen everything, so that anything unknown is an arrival
    older_keys: frozenset[str] = frozenset()
    older_headers: frozenset[str] = frozenset()  # these recognise an old message that has been moved


@dataclass
class _Sweep:
    listing: Listing
    roles: dict[str, FolderRole]
    accounted: list[Entry] = field(default_factory=list)
    has_moved: bool = False


def mail_root(source: Source) -> Path:
    """A path to a Maildir's cur or new stands for the Maildir."""
    root = typed_path(source.path)
    is_box = root.name in ("cur", "new") and all(_exists(root.parent / name) for name in ("cur", "new"))
    return root.parent if is_box else root


class MailFolderReader:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._root = mail_root(assignment.source)

    def describe_capabilities(self) -> dict[str, bool]:
        can = ("read_messages", "read_headers", "read_flags")
        cannot = ("fetch_attachment_bodies", "write_flags", "move", "copy", "delete", "expunge", "send")
        return dict.fromkeys(can, True) | dict.fromkeys(cannot, False)

    def probe(self) -> SourceReport:
        name, root = self._assignment.name, self._root
        try:
            if not self._assignment.source.path:
                raise FileNotFoundError
            if root.is_dir():
                next(root.iterdir(), None)
            elif not self._is_mail_file():
                fix = "Export the mail as mbox or .eml, and add that instead"
                return self._failed("not_mail", f"{root} is not a mailbox or a message", fix)
        except (FileNotFoundError, NotADirectoryError):
            fix = f"Reconnect its disk, or give its new place with: cos config set sources.{name}.path PATH"
            return self._failed("source_missing", f"there is nothing at {root}", fix)
        except OSError as error:
            return SourceReport(source=name, problems=(self._unreadable({root: error}),))
        return SourceReport(source=name, probe=legible(f"opened {root}"))

    def collect(self, cursor: Cursor | None, intake: Intake) -> tuple[SourceReport, Cursor | None]:
        report = self.probe()
        if report.problems:
            return report, cursor
        saved = self._saved(cursor)
        if saved and saved.since > self._assignment.at:
            # A first run by a clock that ran ahead has passed over today's mail.
            saved = saved.model_copy(
                update={"since": self._assignment.at - FIRST_LOOK_BACK, "older_keys": ()}
            )
        path = legible(str(self._root))
        state = saved or _FolderCursor(path=path, since=self._assignment.at - FIRST_LOOK_BACK)
        settled = state.settled and state.path == path
        older_keys, older_headers = set(state.older_keys), set(state.older_headers)

        def is_wanted(entry: Entry, header: bytes, sent: datetime | None) -> bool:
            if sent is None or sent >= state.since:
                return True
            digest = read_headers(header).digest[:16]
            if settled and digest not in older_headers:
                return True
            older_keys.add(entry.key)
            older_headers.add(digest)
            return False

        report, listing = self._read(report, intake, is_wanted, older_keys)
        if saved is None:
            report = report.model_copy(update={"questions": (self._history_question(state.since),)})
        is_whole = not report.problems and all(_agrees(proof) for proof in report.proofs)
        return report, {
            "path": path,
            "since": state.since.isoformat(),
            "settled": settled or is_whole,
            "older_keys": sorted(older_keys & {entry.key for entry in listing.entries}),
            "older_headers": sorted(older_headers),
        }

    def collect_history(self, start: datetime, end: datetime, intake: Intake) -> SourceReport:
        report = self.probe()
        if report.problems:
            return report
        return self._read(report, intake, lambda _, __, sent: bool(sent and start <= sent < end), set())[0]

    def _read(
        self, report: SourceReport, intake: Intake, is_wanted: _Choice, left: set[str]
    ) -> tuple[SourceReport, Listing]:
        mail, count = MailIntake(self._assignment, intake), SecondCount(self._root)
        for _ in range(_ATTEMPTS):
            before = count.census()
            sweep = self._sweep(intake, mail, is_wanted, left)
            proofs = self._proofs(sweep, before, count.census())
            if sweep.listing.failures or (not sweep.has_moved and all(map(_agrees, proofs))):
                break
        listing = sweep.listing
        problems = (self._unreadable(listing.failures),) if listing.failures else ()
        update = {"proofs": proofs, "problems": problems, "warnings": self._warnings(listing)}
        return report.model_copy(update=update), listing

    def _sweep(self, intake: Intake, mail: MailIntake, is_wanted: _Choice, left: set[str]) -> _Sweep:
        listing = list_mail(self._root)
        sweep = _Sweep(listing, roles_of(listing.places, self._root))
        known = left | intake.located(entry.key for entry in listing.entries)
        wanted = []
        for entry in listing.entries:
            role = entry.labelled or sweep.roles[entry.place]
            try:
                if entry.key not in known and role is not FolderRole.DRAFTS:
                    header = entry.header()
                    sent = _own_date(header)
                    if is_wanted(entry, header, sent):
                        wanted.append((role, sent, entry))
                        continue
                sweep.accounted.append(entry)
            except OSError as error:
                _note(sweep, entry, error)
        # Oldest first, so that a sender is known only from mail that came earlier.
        wanted.sort(key=lambda w: (READING_ORDER.index(w[0]), w[1] or self._assignment.at, w[2].name))
        names = {place: folder_name(place, self._root) for place in listing.places}
        with mail.in_bulk():
            for role, sent, entry in wanted:
                try:
                    data = entry.message()
                except OSError as error:
                    _note(sweep, entry, error)
                    continue
                # Asking `wants` would save nothing here, and only the text can tell two look-alikes apart.
                locator = MailLocator(mailbox=names[entry.place], role=role, file=entry.reference)
                mail.take(parse_message(data, entry.flags, sent), entry.key, locator)
        taken = intake.located(entry.key for _, _, entry in wanted)
        sweep.accounted += [entry for _, _, entry in wanted if entry.key in taken]
        return sweep

    def _proofs(self, sweep: _Sweep, before: Census, after: Census) -> tuple[Proof, ...]:
        """Both tallies cover the messages that were there from start to finish."""
        accounted = defaultdict(list)
        for entry in sweep.accounted:
            accounted[entry.place].append(entry)
        places = sweep.listing.places | set(after) or {"."}
        roles, proofs = roles_of(places, self._root), []
        for place in sorted(places):
            if roles[place] is FolderRole.DRAFTS:
                continue
            now = after.get(place, set())
            throughout = before.get(place, set()) & now
            first = [
                entry.name
                for entry in accounted[place]
                if entry.name in throughout or (entry.name not in now and _exists(entry.path))
            ]
            proofs.append(
                Proof(
                    place=folder_name(place, self._root),
                    first=Tally.of("messages accounted for", first),
                    second=Tally.of("second walk of the files", throughout),
                )
            )
        return tuple(proofs)

    def _is_mail_file(self) -> bool:
        self._root.stat()
        if not self._root.is_file():
            return False
        with self._root.open("rb") as file:
            start = file.read(64_000)
        return not start.strip() or is_message(parse_message(start))

    def _saved(self, cursor: Cursor | None) -> _FolderCursor | None:
        try:
            return _FolderCursor.model_validate(cursor)
        except ValidationError:
            return None

    def _history_question(self, since: datetime) -> Notice:
        day = since.astimezone(self._assignment.settings.zone)
        text = (
            f'Mail in "{self._assignment.name}" was read from {day.day} {day:%b %Y} on. '
            "Do you want older mail read too? Run: cos backfill --since DATE"
        )
        return Notice(code="history", text=text)

    def _failed(self, code: str, cause: str, fix: str) -> SourceReport:
        text = f'The mail in "{self._assignment.name}" was not read: {cause}. No mail was lost. {fix}'
        return SourceReport(source=self._assignment.name, problems=(Notice(code=code, text=legible(text)),))

    def _unreadable(self, failures: dict[Path, OSError]) -> Notice:
        path, error = min(failures.items())
        # The name of a saved message is usually its subject, which has not been through redaction.
        where = f"a file in {path.parent}" if path != self._root and path.suffix == ".eml" else str(path)
        more = f", nor can {counted(len(failures) - 1, 'other')}" if len(failures) > 1 else ""
        cause = f"{one_line(where, 300)} can't be opened ({error.strerror}){more}"
        fix = "Let your user read it, and the next run will take it."
        text = f'Some mail in "{self._assignment.name}" was not read: {cause}. No mail was lost. {fix}'
        return Notice(code="source_unreadable", text=text)

    def _warnings(self, listing: Listing) -> tuple[Notice, ...]:
        if listing.other_formats:
            kinds = ", ".join(sorted({path.suffix.lower() for path in listing.other_formats}))
            found = f"{counted(len(listing.other_formats), 'file')} in a format that cos can't read ({kinds})"
        elif listing.other_files and not listing.places:
            found = "files, but no Maildir, mbox or .eml file"
        else:
            return ()
        text = f'"{self._assignment.name}" holds {found}. Export that mail as mbox or .eml into {self._root}'
        return (Notice(code="not_mail", text=legible(text)),)


def _own_date(header: bytes) -> datetime | None:
    fields = header_fields(header)
    stamps = [*fields.get("date", ()), *(hop.rpartition(";")[2] for hop in fields.get("received", ())[:1])]
    return next(filter(None, map(parse_date, stamps)), None)


def _note(sweep: _Sweep, entry: Entry, error: OSError) -> None:
    if isinstance(error, FileNotFoundError):
        sweep.has_moved = True
    else:
        sweep.listing.failures[entry.path] = error


def _agrees(proof: Proof) -> bool:
    return proof.first.digest == proof.second.digest


def _exists(path: Path) -> bool:
    try:
        return path.exists()
    except OSError:
        return False
