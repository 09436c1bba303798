"""Each domain's own brief. It shares nothing with the composer, and so outlives the composer's failure."""

from collections.abc import Iterator, Sequence

from export.item_wording import Wording
from export.picture import DomainStatus, Picture
from resources.files import write_atomically
from resources.home import Home
from rules.items.item import State
from rules.plain_text import one_line


def export_domain_briefs(home: Home, picture: Picture) -> None:
    """A domain that rested keeps the brief of its last turn, with that turn's date."""
    for domain in picture.domains:
        _write(home, domain.name, [_title(domain.label, picture), "", *_lines(picture, domain)])


def export_unfolded(home: Home, name: str, label: str, picture: Picture, new: Sequence[str]) -> None:
    """For when the publisher failed. If it had written this run's brief before that, that one stays."""
    path, title = home.exported_domain_brief(name), _title(label, picture)
    if not (path.exists() and path.read_text("utf-8").startswith(title)):
        warning = "! This lists only what the rules found anew. Open items are in the main brief."
        _write(home, name, [title, "", warning, *new])


def _title(label: str, picture: Picture) -> str:
    return f"{label.upper()} — {Wording(picture.at, picture.settings.zone).stamp()}"


def _write(home: Home, name: str, lines: Sequence[str]) -> None:
    write_atomically(home.exported_domain_brief(name), "".join(f"{one_line(line, 2000)}\n" for line in lines))


def _lines(picture: Picture, domain: DomainStatus) -> Iterator[str]:
    words = Wording(picture.at, picture.settings.zone)
    yield from (f"! {warning.text}" for warning in domain.warnings)
    own = [
        item
        for item in picture.items
        if item.is_live and any(piece.finding.domain == domain.name for piece in item.evidence)
    ]
    for item in sorted(own, key=lambda item: item.state is not State.OPEN):
        level = item.visibility if item.state is State.OPEN else item.state
        yield f"{level.upper()}: {words.line(item)} [{item.id}]"
    for bulletin in picture.bulletins.get(domain.name, ()):
        yield from (f"{bulletin.heading}: {line}" for line in bulletin.lines)
    if domain.confirmed and not domain.warnings and not any(map(picture.has_news, own)):
        yield domain.unchanged
    yield f"Coverage is {'confirmed' if domain.confirmed else 'unconfirmed'}."
