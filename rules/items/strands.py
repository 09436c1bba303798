"""The parts into which evidence falls, so that new mail needs only its own part folded again.

Pieces that share a knot, directly or through others, are one strand. Gathering a strand alone gives the
matters that it has in the whole. A knot too many costs time, and a knot too few would change an item.
"""

from collections.abc import Container, Iterator, Mapping
from typing import Self

from rules.items.bank_lines import BANK_LINE
from rules.items.evidence import Evidence
from rules.items.matter import Matter
from rules.items.traits import topic
from rules.records.base import Record, Visibility
from rules.records.correction import Correction
from rules.records.finding import Kind
from rules.relationships.keeping import RELATIONSHIPS

Knot = tuple[str, ...]


def knots(piece: Evidence, watched: Container[str]) -> Iterator[Knot]:
    """A bank line has none. It is tied to the issuer of each mark that it fits."""
    finding = piece.finding
    if finding.series:
        yield "series", finding.series
        return
    if finding.rule_id == BANK_LINE:
        return
    if finding.domain == RELATIONSHIPS:
        yield from (("promise", recipient) for recipient in finding.recipients)
    yield from (("message", each) for each in (finding.message_id, *finding.replies_to) if each)
    parties = finding.recipients if finding.kind is Kind.SENT else (piece.sender,)
    yield from (("topic", party, topic(finding)) for party in parties)
    if finding.kind is Kind.PAYMENT or may_raise(piece, watched):
        yield issuer_knot(piece)
        firm = (finding.issuer or piece.sender).rpartition("@")[2]
        yield from (("number", firm, number) for number in finding.references)


def may_raise(piece: Evidence, watched: Container[str]) -> bool:
    finding = piece.finding
    shown = finding.visibility > Visibility.NOTE or finding.inferred or piece.sender in watched
    return shown and not finding.series and finding.rule_id != BANK_LINE


def issuer_knot(piece: Evidence) -> Knot:
    """What the operator said has no issuer, and each such piece stands alone."""
    return "issuer", piece.finding.issuer or piece.sender or piece.item_id


class Sketch(Record):
    """A matter before merging, with a number in place of each piece."""

    raised_by: tuple[int, ...]
    possibly_paid: tuple[int, ...]
    related: tuple[int, ...]
    closed_by: int | None
    reopened: bool
    withdrawn: bool
    done: Correction | None
    disputed: Correction | None

    @classmethod
    def of(cls, matter: Matter, numbers: Mapping[str, int]) -> Self:
        """`numbers` is by the finding's id."""

        def numbered(pieces: list[Evidence]) -> tuple[int, ...]:
            return tuple(numbers[piece.finding.finding_id] for piece in pieces)

        return cls(
            raised_by=numbered(matter.raised_by),
            possibly_paid=numbered(matter.possibly_paid),
            related=numbered(matter.related),
            closed_by=numbers[matter.closed_by.finding.finding_id] if matter.closed_by else None,
            reopened=matter.reopened,
            withdrawn=matter.withdrawn,
            done=matter.done,
            disputed=matter.disputed,
        )

    @property
    def cited(self) -> set[int]:
        closing = () if self.closed_by is None else (self.closed_by,)
        return {*self.raised_by, *self.possibly_paid, *self.related, *closing}

    def matter(self, pieces: Mapping[int, Evidence]) -> Matter:
        matter = Matter(
            possibly_paid=[pieces[number] for number in self.possibly_paid],
            related=[pieces[number] for number in self.related],
            closed_by=None if self.closed_by is None else pieces[self.closed_by],
            reopened=self.reopened,
            withdrawn=self.withdrawn,
            done=self.done,
            disputed=self.disputed,
        )
        for number in self.raised_by:
            matter.add(pieces[number])
        return matter
