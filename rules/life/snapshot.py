"""What one domain needs of the data home, as it stood at one collection."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from rules.email.redaction import first_secret_among
from rules.memory.fact import Fact
from rules.records.base import Record
from rules.records.envelope import Citation, Envelope
from rules.records.finding import Kind
from rules.records.publication import PublishedItem
from rules.records.survey import Witness


class Person(Record):
    """A contact's dates, without the addresses."""

    contact_id: str
    name: str
    birthday: str | None = None  # 1984-03-09, or --03-09 without its year
    anniversary: str | None = None


class OpenItem(Record):
    """An item of the last brief, without what changes from day to day, such as its visibility."""

    id: str
    domain: str
    title: str
    kind: Kind | None = None
    due: date | None = None  # of two readings, the earlier
    happens_on: date | None = None
    amount: Decimal | None = None
    currency: str | None = None
    sender: str = ""

    @classmethod
    def of(cls, item: PublishedItem) -> "OpenItem":
        return cls(
            **{name: getattr(item, name) for name in cls.model_fields.keys() - {"due", "sender"}},
            due=item.due or min(item.due_candidates, default=None),
            sender=item.sources[-1].sender_name if item.sources else "",
        )

    @property
    def day(self) -> date | None:
        return self.due or self.happens_on


class Snapshot(Record):
    facts: tuple[Fact, ...] = ()  # those that stand, in the order of their ledgers
    people: tuple[Person, ...] = ()
    items: tuple[OpenItem, ...] = ()
    events: tuple[Witness, ...] = ()  # of the calendar's last survey

    def texts(self) -> Iterator[str]:
        yield from (fact.statement for fact in self.facts)
        yield from (person.name for person in self.people)
        yield from (item.title for item in self.items)
        yield from (event.text for event in self.events)


class SnapshotEnvelope(Envelope):
    content: Snapshot

    def quotable(self) -> str:
        return "\n".join(self.content.texts())

    def citation(self) -> Citation:
        return Citation(
            source_id=self.source_id,
            subject="Your facts, contacts and open items",
            sender="",
            sender_name="cos",
            received_at=self.observed_at,
            account=self.account_alias,
        )


def secret_breach(envelope: SnapshotEnvelope) -> str | None:
    kind = first_secret_among(envelope.quotable().split("\n"))
    return f"its text holds {kind}" if kind else None


@dataclass(frozen=True)
class Interest:
    """What one domain's snapshot holds. Whatever is left unset stays out of it."""

    domain: str
    ledgers: tuple[str, ...] = ()  # of facts
    fact: Callable[[Fact], bool] | None = None  # picks from those ledgers; unset, it takes all
    people: bool = False
    item: Callable[[PublishedItem], bool] | None = None
    event: Callable[[Witness], bool] | None = None

    def takes(self, fact: Fact) -> bool:
        return self.fact is None or self.fact(fact)


def newest(envelopes: Sequence[SnapshotEnvelope]) -> tuple[SnapshotEnvelope | None, tuple[str, ...]]:
    """The snapshot that holds, and the source ids of the others, which are spent."""
    return (envelopes[-1] if envelopes else None), tuple(each.source_id for each in envelopes[:-1])
