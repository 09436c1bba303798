"""Each parser of ours, as a function of bytes. It may return, or raise a `CosError`, and nothing else."""

import gzip
import io
import json
import tempfile
import zipfile
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import cache
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from zoneinfo import ZoneInfo

from resources.activity.json_text import in_utf8, whole_document
from resources.activity.posting import cleaned_frames
from resources.backups.archive import unpack
from resources.calendars.calendar_file import calendar_of
from resources.config import load_config
from resources.contacts.address_books import read_address_book
from resources.drop import CORRECTIONS, RECEIPTS
from resources.health.reader import read_measurements
from resources.home import Home
from resources.imap import syntax
from resources.imap.body_structure import mime_tree
from resources.language_packs import date_reader
from resources.mail.headers import read_headers
from resources.mail.html_text import html_text
from resources.mail.mime import parse_message
from resources.mail.normalizer import Normalizer, Origin
from resources.mail.structure import text_parts
from resources.mail_folder import mbox
from resources.memory.keeper import Keeper
from resources.new_home import create_home
from resources.statements import read_statement
from resources.voice.text import read_text
from resources.webhooks.posting import accept_post, drop_kind
from rules.activity.activitywatch import Watched, buckets_in
from rules.admin.recurrence import recurrence, recurs
from rules.amounts import amount_after_label, find_amounts
from rules.calendar.occurrences import occurrences
from rules.email.envelope import MailLocator
from rules.email.redaction import redact, redact_identity_line
from rules.personal_model.pages import edits
from rules.tasks.timing import Cron, interval
from rules.voice.splitter import Splitter

NOW = datetime(2026, 7, 29, 7, 30, tzinfo=UTC)
TODAY = NOW.date()
ZONE = ZoneInfo("Australia/Sydney")
_OPEN_DOCUMENT = {
    "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
    "META-INF/manifest.xml": "<manifest:manifest/>",
    "content.xml": "",
}
_RELATION = '<Relationships><Relationship Id="1" Type="/relationships/{}" Target="{}"/></Relationships>'
_EXCEL = {
    "[Content_Types].xml": "<Types/>",
    "_rels/.rels": _RELATION.format("officeDocument", "xl/workbook.xml"),
    "xl/workbook.xml": '<workbook xmlns:r="r"><sheets><sheet name="a" r:id="1"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": _RELATION.format("worksheet", "worksheets/1.xml"),
    "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="14"/><xf numFmtId="46"/><xf/></cellXfs>'
    "</styleSheet>",
    "xl/sharedStrings.xml": "<sst><si><t>Date</t></si><si><t>Amount</t></si></sst>",
    "xl/worksheets/1.xml": "",
}


@cache
def _scratch():
    folder = tempfile.TemporaryDirectory(prefix="cos-fuzz-")
    home = Home(Path(folder.name, "home"))
    sender = {"kind": "webhook", "user": "bot@example.org"}
    create_home(home, {"timezone": ZONE.key, "addresses": ["sam@example.org"], "sources.bot": sender})
    settings = load_config(home).settings
    return SimpleNamespace(folder=folder, home=home, settings=settings, file=Path(folder.name, "input"))


@cache
def _normalizer():
    return Normalizer(_scratch().settings, Origin("mail-folder", "fuzz", "run", NOW), b"key")


def _saved(data):
    _scratch().file.write_bytes(data)
    return _scratch().file


def _text(data):
    return data.decode(errors="replace")


def imap(data):
    """A NUL parts a line from its literal, and that from the rest of the line."""
    *pairs, last = data.split(b"\0")
    for _, _, fields in syntax.fetched([*zip(pairs[::2], pairs[1::2], strict=False), last]):
        syntax.instant(fields.get("INTERNALDATE"))
        syntax.words(fields.get("FLAGS"))
        syntax.number(fields.get("RFC822.SIZE"))
        if root := mime_tree(fields.get("BODYSTRUCTURE")):
            list(text_parts(root))


def mime(data):
    raw = parse_message(data)
    headers = read_headers(raw.header, raw.root)
    _normalizer().envelope(raw, headers, MailLocator(mailbox="INBOX"), True).model_dump_json()


def headers(data):
    read_headers(data)


def html(data):
    html_text(_text(data))


def mailbox(data):
    mbox.starts_an_mbox(data)
    for start, end in mbox.spans(io.BytesIO(data)):
        mbox.unescaped(data[start:end])


def dates(data):
    date_reader().find(_text(data), today=TODAY, order=None, language=None)


def amounts(data):
    find_amounts(_text(data))
    amount_after_label(_text(data), 0)


def redaction(data):
    redact(_text(data), beside="Your code")
    redact_identity_line(_text(data)[:1000], TODAY)


def contacts(data):
    read_address_book(_saved(data))


def cron(data):
    """These two refuse with ValueError, which their callers put into words."""
    with suppress(ValueError):
        interval(_text(data))
    try:
        parsed = Cron.parse(_text(data))
    except ValueError:
        return
    parsed.last(NOW, ZONE), parsed.next(NOW, ZONE)


def statement(data):
    read_statement(_saved(data), "dmy")


def workbook(data):
    """`data` is the sheet of an OpenDocument workbook, or else of an Excel one."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in (_OPEN_DOCUMENT if b"office:" in data else _EXCEL).items():
            archive.writestr(name, content or data)
    statement(out.getvalue())


def calendar(data):
    occurrences(calendar_of(data, ZONE).events, date(2026, 6, 1), date(2026, 11, 1), ZONE)


def health(data):
    read_measurements(_saved(data), "dmy")


def memo(data):
    Splitter(date_reader(), TODAY, "dmy").split(read_text(data, _scratch().settings.work).passages)


def recurring_fact(data):
    fact = Keeper(_scratch().home, _scratch().settings, NOW).understand(_text(data), None)
    if recurs(fact) and (rule := recurrence(fact, TODAY)):
        list(islice(rule.occurrences(), 3))


def frames(data):
    if buckets := buckets_in(whole_document(in_utf8(data))):
        list(Watched(buckets).captures(lambda _: False))
    elif b"screenshot" not in data:  # which would start a program
        cleaned_frames(_scratch().home, data)


def model_page(data):
    edits([_text(data)])


def tar(data):
    """Packed here, or hardly a change would get past gzip's checksum."""
    unpack(io.BytesIO(gzip.compress(data, 0)), len(data), lambda _: None)


def correction(data):
    (CORRECTIONS if b"action" in data else RECEIPTS).check(data)


def webhook(data):
    home = _scratch().home
    accept_post(home, _scratch().settings, "bot", data, "id", NOW)
    for path in home.drop(drop_kind("bot").name).iterdir():
        json.loads(path.read_bytes())
        path.unlink()


TARGETS = {
    target.__name__: target
    for target in (
        *(imap, mime, headers, html, mailbox, dates, amounts, redaction, contacts, cron, statement),
        *(workbook, calendar, health, memo, recurring_fact, frames, model_page, tar, correction, webhook),
    )
}
