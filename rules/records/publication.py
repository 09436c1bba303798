"""What the phone fetches: `latest.json`, and the brief that it points at."""

from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import Field

from rules.records.base import Instant, Notice, Record, Visibility
from rules.records.envelope import Citation
from rules.records.finding import Kind


class Link(Record):
    """A `mailto:` link to the operator's own address. Never a link from a message."""

    label: str
    url: str


class PublishedItem(Record):
    id: str
    domain: str
    visibility: Visibility
    title: str
    due: date | None = None
    due_candidates: tuple[date, ...] = ()
    amount: Decimal | None = None
    currency: str | None = None
    reasons: tuple[str, ...] = ()
    sources: tuple[Citation, ...] = ()
    remarks: tuple[str, ...] = ()
    snoozed_until: date | None = None
    links: tuple[Link, ...] = ()
    kind: Kind | None = None
    happens_on: date | None = None  # the day of an appointment or an occasion


class PublishedQuestion(Notice):
    id: str = ""  # what `cos answer` takes


class BriefFile(Record):
    path: str  # of the text, relative to export/; the .md and the .json stand beside it
    sha256: str


class Counts(Record):
    act: int
    review: int
    note: int
    warnings: int


class Publication(Record):
    schema_name: str = Field("publication/v1", alias="schema")
    publication_id: str
    sequence: int
    published_at: Instant
    stale_after: Instant
    timezone: str
    brief: BriefFile
    headline: str
    counts: Counts
    coverage_confirmed: bool
    covered_through: Instant | None  # None until every mail account has been confirmed once
    emergency: bool
    items: tuple[PublishedItem, ...] = ()
    upcoming: tuple[PublishedItem, ...] = ()
    warnings: tuple[Notice, ...] = ()
    questions: tuple[PublishedQuestion, ...] = ()
    bulletins: tuple[str, ...] = ()  # the domains that have lines in the brief which are no items


class Entry(Record):
    text: str
    item_id: str | None = None
    details: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()


class BriefSection(Record):
    heading: str  # empty in the two-line brief
    tone: Literal["warning", "act", "review", "plain"] = "plain"
    entries: tuple[Entry, ...]


class Brief(Record):
    """The brief before it is rendered as text, Markdown or a page. Every string is plain text."""

    schema_name: str = Field("brief/v1", alias="schema")
    title: str  # empty in the two-line brief
    sections: tuple[BriefSection, ...]
