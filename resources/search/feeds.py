"""What goes into the index. Each feed takes only what it has not read before."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from importlib.metadata import version
from itertools import takewhile
from typing import Any, Protocol

from pydantic import ValidationError

from resources import layout
from resources.approvals import deleted_with_approval
from resources.artefacts import Artefact, Chain, DamagedArtefact
from resources.config import load_config
from resources.home import Home
from resources.memory.ledgers import fact_domains
from resources.memory.profile import profile_notes
from resources.publications import receipts
from resources.search.store import BRIEF, FACT, PROFILE, Document, Store
from rules.email.boundary import mentions_work
from rules.enrichment.model_input import ModelInput
from rules.errors import CosError
from rules.memory.fact import Fact
from rules.memory.understanding import without_secrets
from rules.records.base import sha256
from rules.records.envelope import Envelope
from rules.records.publication import Brief, Publication
from rules.records.run import Stage, chain_name
from rules.records.settings import Settings


class Searchable(Protocol):
    """What search needs of a domain's declaration."""

    @property
    def name(self) -> str: ...
    @property
    def envelope(self) -> type[Envelope]: ...
    @property
    def searchable(self) -> Callable[[Any], bool] | None: ...
    @property
    def work_breach(self) -> Callable[[Any, Settings], str | None]: ...
    @property
    def secret_breach(self) -> Callable[[Any], str | None]: ...
    @property
    def model_input(self) -> Callable[[Any, Settings], ModelInput | None] | None: ...


class Feeds:
    def __init__(self, home: Home, store: Store, domains: Sequence[Searchable]) -> None:
        self._home, self._store, self._settings = home, store, load_config(home).settings
        self._chains = [
            (domain, Chain(home, chain_name(Stage.SOURCE, domain.name, history=history)))
            for domain in domains
            if domain.searchable
            for history in (True, False)
        ]

    def by_name(self) -> dict[str, Callable[[], None]]:
        """Briefs follow records, as their lines are found only if the records that they cite are."""
        return {
            "profile": self._profile,
            "facts": self._facts,
            "records": self._records,
            "briefs": self._briefs,
            "points": self._points,
        }

    def start_afresh_if_needed(self) -> None:
        """What may be found depends on the work boundary and on what was deleted, as well as on the files."""
        store, settings = self._store, self._settings
        deleted = sorted(deleted_with_approval(self._home))
        boundary = f"{settings.work!r} {deleted} {bool(settings.model.embeddings_name)}"
        terms = sha256(f"{version('personal-cos')} {settings.timezone} {boundary}")
        if not store.is_current or store.mark("terms") != terms or self._lost_a_link():
            store.reset()
            store.set_mark("terms", terms)

    def _lost_a_link(self) -> bool:
        """As after a restore."""
        return any(
            all(ref.sha256 != digest for ref in Chain(self._home, name).links.newest_first())
            for name, digest in self._store.marks("chain ").items()
        )

    def _profile(self) -> None:
        notes = {note.id: note for note in profile_notes(self._home)}
        known = self._store.ids(PROFILE, PROFILE)
        self._store.remove(known - notes.keys())
        for note in notes.values():
            if note.id not in known and not mentions_work(
                f"{note.heading}\n{note.text}", self._settings.work
            ):
                source = f"{PROFILE}: {self._home.relative(self._home.profile)}"
                heading, text = note.heading and without_secrets(note.heading), without_secrets(note.text)
                self._store.put(Document(note.id, PROFILE, PROFILE, source, heading, text))

    def _facts(self) -> None:
        store = self._store
        marks = store.marks("facts ")
        for domain in {*fact_domains(self._home), *marks}:
            path = self._home.fact_ledger(domain)
            data = path.read_bytes() if path.exists() else b""
            size, _, digest = marks.get(domain, "0").partition(" ")
            start = int(size) if sha256(data[: int(size)]) == digest else 0
            if not start:  # it is new, or was edited by hand
                store.remove(store.ids(FACT, domain))
            for line in data[start:].splitlines():
                with suppress(ValidationError):
                    self._take_fact(Fact.model_validate_json(line), domain)
            end = data.rfind(b"\n") + 1  # a last line with no end may still be growing
            store.set_mark(f"facts {domain}", f"{end} {sha256(data[:end])}")

    def _take_fact(self, fact: Fact, domain: str) -> None:
        self._store.remove(fact.ends)
        if fact.statement and not mentions_work(fact.statement, self._settings.work):
            source = f"{FACT}: {domain}, {fact.recorded_at.astimezone(self._settings.zone):%Y-%m-%d}"
            self._store.put(Document(fact.fact_id, FACT, domain, source, "", fact.statement))

    def _records(self) -> None:
        for domain, chain in self._chains:
            for artefact in self._unread(chain.name, chain.newest_first()):
                with suppress(DamagedArtefact):  # the collector reads what it held again
                    for envelope in artefact.records(layout.ENVELOPES, domain.envelope):
                        self._take_record(envelope, domain)

    def _take_record(self, envelope: Envelope, domain: Searchable) -> None:
        assert domain.searchable
        if (
            not domain.searchable(envelope)
            or domain.work_breach(envelope, self._settings)
            or domain.secret_breach(envelope)
        ):
            return
        cited = envelope.citation()
        day = cited.dated.astimezone(self._settings.zone).date()
        source = f"{domain.name}: {cited.sender or cited.account}, {day}, in {cited.folder}"
        sender = f"{cited.sender_name} {cited.sender}".strip()
        self._store.put(
            Document(cited.source_id, domain.name, domain.name, source, sender, envelope.quotable())
        )
        if domain.model_input and self._settings.model.embeddings_name:
            shown = domain.model_input(envelope, self._settings)
            self._store.set_for_a_server(cited.source_id, "\n".join(shown.sentences) if shown else "")

    def _points(self) -> None:
        """One that has not changed is left in place, and so keeps its vectors."""
        store, gone = self._store, self._store.point_ids()
        if self._home.model_snapshot.exists():
            from resources.search.points import point_documents

            # A model that can't be read says so itself, and costs a search only its points.
            with suppress(CosError, OSError):
                for document, origins in point_documents(self._home, store.document):
                    if store.document(document.id) != document:
                        store.put(document)
                    store.set_origins(document.id, origins)
                    gone.discard(document.id)
        store.remove(gone)

    def _briefs(self) -> None:
        published = (Artefact(self._home, each.artefact) for each in receipts(self._home).newest_first())
        for artefact in self._unread(Stage.BRIEFS, published):
            with suppress(DamagedArtefact):
                publication = artefact.record(layout.PUBLICATION, Publication)
                for domain, key, text in self._lines(
                    artefact.record(layout.BRIEF_STRUCTURE, Brief), publication
                ):
                    source = f"{BRIEF}: {publication.brief.path}"
                    self._store.put(Document(f"{BRIEF}:{key}", BRIEF, domain, source, "", text))

    def _lines(self, brief: Brief, publication: Publication) -> Iterator[tuple[str, str, str]]:
        """One for each item and warning, from the last brief that had it, so that repeats don't crowd.

        A line about a fact cites no indexed record, so an old brief never gives away a forgotten one.
        """
        items = {item.id: item for item in (*publication.items, *publication.upcoming)}
        for entry in (entry for section in brief.sections for entry in section.entries):
            item = items.get(entry.item_id or "")
            if item and all(self._store.document(each.source_id) for each in item.sources):
                yield item.domain, item.id, entry.text
        for warning in publication.warnings:
            if not mentions_work(warning.text, self._settings.work):
                yield BRIEF, sha256(warning.text)[:12], warning.text

    def _unread(self, chain: str, newest_first: Iterator[Artefact]) -> list[Artefact]:
        done = self._store.mark(f"chain {chain}")
        unread = list(takewhile(lambda artefact: artefact.ref.sha256 != done, newest_first))
        if unread:
            self._store.set_mark(f"chain {chain}", unread[0].ref.sha256)
        return unread[::-1]
