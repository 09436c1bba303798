"""The latest brief as a page with no script."""

from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

from pydantic import ValidationError

from export.endpoint.exported import exported_file, exported_unread, latest_publication
from export.endpoint.layout import Html, document, element
from export.endpoint.wording import item_line
from resources.home import Home
from rules.records.base import Visibility, sha256
from rules.records.publication import Brief, BriefSection, Entry, Publication

_FIX = "On the server, run: cos doctor"


def brief_page(home: Home, at: datetime) -> bytes:
    try:
        publication = latest_publication(home)
    except ValidationError:
        return document("Brief", _banner("The latest brief is damaged.", _FIX), _inbox(home, UTC))
    if publication is None:
        banner = _banner("No brief has been published yet.", "On the server, run: cos run")
        return document("Brief", banner, _inbox(home, UTC))
    published = _local(publication.published_at, publication)
    banners = []
    if at > publication.stale_after:
        due = _local(publication.stale_after, publication)
        text = f"It is from {published}, and a newer one was due by {due}. Later mail is not in it. {_FIX}"
        banners.append(_banner("This brief is out of date.", text))
    brief = _intact_brief(home, publication)
    if brief is None:
        banners.append(_banner("This brief is damaged.", f"Only its warnings and items are shown. {_FIX}"))
        brief = _outline(publication)
    read = publication.covered_through
    coverage = f"Mail read through {_local(read, publication)}." if read else "No mail is confirmed as read."
    return document(
        "Brief",
        *banners,
        element("h1", brief.title or "Brief"),
        *map(_section, brief.sections),
        _inbox(home, ZoneInfo(publication.timezone)),
        element("footer", f"Published {published}. {coverage}"),
    )


def _intact_brief(home: Home, publication: Publication) -> Brief | None:
    text = exported_file(home, publication.brief.path)
    if text is None or sha256(text) != publication.brief.sha256:
        return None
    try:
        structured = exported_file(home, publication.brief.path.removesuffix(".txt") + ".json")
        return Brief.model_validate_json(structured or b"")
    except ValidationError:
        return None


def _outline(publication: Publication) -> Brief:
    """What `latest.json` can tell alone, so that a damaged file hides no item."""

    def items(level: Visibility) -> tuple[Entry, ...]:
        found = (item for item in publication.items if item.visibility is level)
        return tuple(Entry(text=item_line(item), item_id=item.id) for item in found)

    warnings = tuple(Entry(text=warning.text) for warning in publication.warnings)
    sections = (
        BriefSection(heading="Warnings", tone="warning", entries=warnings),
        BriefSection(heading="Act", tone="act", entries=items(Visibility.ACT)),
        BriefSection(heading="Review", tone="review", entries=items(Visibility.REVIEW)),
    )
    return Brief(title="", sections=tuple(section for section in sections if section.entries))


def _inbox(home: Home, zone: tzinfo) -> str:
    """Folded away, since the brief above it already has whatever is pressing."""
    try:
        unread = exported_unread(home).unread
    except ValidationError:
        return _banner("The list of unread entries is damaged.", "On the server, run: cos inbox")
    entries = (
        Entry(
            text=row.text,
            item_id=row.id,
            details=(*row.details, f"{row.kind.capitalize()}, {row.at.astimezone(zone):%d %b %Y, %H:%M %Z}"),
        )
        for row in unread
    )
    folded = element(
        "details",
        element("summary", f"Inbox: {len(unread):,} unread"),
        element("ul", *map(_entry, entries)),
        element("p", "To mark them as read, run on the server: cos inbox ack --all", class_="detail"),
    )
    return element("section", folded, id="inbox") if unread else ""


def _banner(lead: str, text: str) -> Html:
    return element("p", element("strong", lead), text, class_="banner", role="alert")


def _section(section: BriefSection) -> Html:
    heading = element("h2", section.heading) if section.heading else ""
    entries = element("ul", *map(_entry, section.entries)) if section.entries else ""
    return element("section", heading, entries, class_=section.tone)


def _entry(entry: Entry) -> Html:
    links = [
        element("a", link.label, href=link.url) for link in entry.links if link.url.startswith("mailto:")
    ]
    return element(
        "li",
        element("span", entry.item_id, class_="id") if entry.item_id else "",
        element("p", entry.text, class_="text", dir="auto"),
        *(element("p", detail, class_="detail", dir="auto") for detail in entry.details),
        element("p", *links, class_="links") if links else "",
    )


def _local(moment: datetime, publication: Publication) -> str:
    local = moment.astimezone(ZoneInfo(publication.timezone))
    return f"{local:%a} {local.day} {local:%b, %H:%M}"
