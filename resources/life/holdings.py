"""Gathering one domain's snapshot. It is light, since every command asks which domains have begun."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from resources.contacts.store import contact_changes
from resources.cursors import load_cursor
from resources.home import Home
from resources.memory.ledgers import facts_of
from resources.publications import last_publication
from resources.surveys import latest_survey
from rules.contacts.book import Book
from rules.email.boundary import mentions_work
from rules.email.redaction import first_secret
from rules.life.snapshot import Interest, OpenItem, Person, Snapshot
from rules.memory.fact import Fact
from rules.records.base import sha256
from rules.records.publication import Publication
from rules.records.routing import Tier
from rules.records.run import Stage, chain_name
from rules.records.settings import Work
from rules.records.survey import Witness

_CALENDAR = "calendar"


@dataclass(frozen=True)
class Holdings:
    """`exist` and `files` are a declaration's `has_own_records` and `own_files`."""

    interest: Interest

    def exist(self, home: Home) -> bool:
        """Still true once all is forgotten, so that a last survey withdraws what the domain raised."""
        if home.chain(chain_name(Stage.SOURCE, self.interest.domain)).exists():
            return True
        return any(self._facts(home)) or any(self._people(home))

    def files(self, home: Home) -> list[Path]:
        """The export changes with every brief, so it counts only when the domain's share of it has."""
        return [*self.ledgers(home), *[home.latest()] * (self.borrowed(home) != self._last_borrowed(home))]

    def borrowed(self, home: Home) -> str:
        """A hash of what comes from other domains, or nothing."""
        records = (*self._items(home), *self._events(home))
        return sha256("".join(each.model_dump_json() for each in records)) if records else ""

    def _last_borrowed(self, home: Home) -> str:
        domain = self.interest.domain
        with suppress(ValidationError):
            saved = load_cursor(home, domain, f"{domain}.facts") or load_cursor(home, domain, domain)
            return str((saved.position or {}).get("borrowed", "")) if saved else ""
        return ""

    def ledgers(self, home: Home) -> list[Path]:
        contacts = [contact_changes(home).path] * self.interest.people
        return [*map(home.fact_ledger, self.interest.ledgers), *contacts]

    def snapshot(self, home: Home, work: Work) -> Snapshot:
        """A work term may be newer than a record, so each is tested again."""

        def fit(text: str) -> bool:
            return not (mentions_work(text, work) or first_secret(text))

        return Snapshot(
            facts=tuple(each for each in self._facts(home) if fit(each.statement)),
            people=tuple(each for each in self._people(home) if fit(each.name)),
            items=tuple(each for each in self._items(home) if fit(each.title) and fit(each.sender)),
            events=tuple(each for each in self._events(home) if fit(each.text)),
        )

    def _facts(self, home: Home) -> Iterator[Fact]:
        for ledger in self.interest.ledgers:
            yield from filter(self.interest.takes, facts_of(home, ledger).standing)

    def _people(self, home: Home) -> Iterator[Person]:
        contacts = Book(contact_changes(home) if self.interest.people else ()).contacts
        for _, each in sorted(contacts.items()):
            if (each.birthday or each.anniversary) and each.tier is not Tier.BLOCKED:
                dates = {"birthday": each.birthday, "anniversary": each.anniversary}
                yield Person(contact_id=each.contact_id, name=each.label, **dates)

    def _items(self, home: Home) -> list[OpenItem]:
        if self.interest.item is None or (latest := latest_publication(home)) is None:
            return []
        wanted = filter(self.interest.item, (*latest.items, *latest.upcoming))
        return sorted(map(OpenItem.of, wanted), key=lambda each: each.id)

    def _events(self, home: Home) -> list[Witness]:
        survey = latest_survey(home, _CALENDAR) if self.interest.event else None
        return list(filter(self.interest.event, survey.witnesses)) if survey else []


def latest_publication(home: Home) -> Publication | None:
    try:
        return Publication.model_validate_json(home.latest().read_bytes())
    except (OSError, ValidationError):
        return last_publication(home)
