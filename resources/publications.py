"""What has been published, according to the receipts.

The quick commands read only those, so the rest is imported where it is needed.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeVar

from resources import layout
from resources.home import Home
from resources.ledger import Ledger
from rules.records.base import Record
from rules.records.run import Receipt

if TYPE_CHECKING:
    from rules.records.publication import Publication
    from rules.records.standing import Standing

R = TypeVar("R", bound=Record)

# The files of a brief that are copied to export/, by their suffix there.
EXPORTED = {"txt": layout.BRIEF_TEXT, "md": layout.BRIEF_MARKDOWN, "json": layout.BRIEF_STRUCTURE}


def receipts(home: Home) -> Ledger[Receipt]:
    return Ledger(home.ledger("publications"), Receipt)


def last_standing(home: Home) -> "Standing":
    """From the newest brief that is intact. An older one only means that some mail is judged again."""
    from rules.records.standing import Standing

    return next(_intact(home, layout.STANDING, Standing), Standing())


def last_publication(home: Home) -> "Publication | None":
    from rules.records.publication import Publication

    return next(_intact(home, layout.PUBLICATION, Publication), None)


def _intact(home: Home, name: str, record_type: type[R]) -> Iterator[R]:
    from resources.artefacts import Artefact, DamagedArtefact

    for receipt in receipts(home).newest_first():
        try:
            yield Artefact(home, receipt.artefact).record(name, record_type)
        except DamagedArtefact:
            continue
