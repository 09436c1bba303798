"""The stored deltas and snapshot, and which of them may be shown now."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property

from pydantic import ValidationError

from resources.config import load_config
from resources.contacts.store import contact_changes
from resources.files import write_atomically
from resources.home import Home
from resources.ledger import Ledger
from resources.memory.ledgers import fact_domains, facts_of
from resources.personal_model.feeds import CONTACTS, FACTS, FEEDERS, VOICE, Intake, lexicon
from resources.personal_model.pages import Pages
from resources.personal_model.sealed import SealedFile
from rules.contacts.book import Book
from rules.email.boundary import mentions_work
from rules.errors import InputError
from rules.memory.understanding import without_secrets
from rules.personal_model.build import Build
from rules.personal_model.composing import Composition
from rules.personal_model.corrections import Action, Correction
from rules.personal_model.delta import Delta
from rules.personal_model.from_notes import read_note, remembered
from rules.personal_model.identity import point_id
from rules.personal_model.snapshot import Snapshot
from rules.personal_model.vocabulary import Feed
from rules.plain_text import one_line
from rules.records.base import sha256
from rules.records.routing import Tier

_DATED_FEEDS = (Feed.EMAIL, Feed.ACTIVITY, Feed.VOICE)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def answers(home: Home) -> Ledger[Delta]:
    """A language model's deltas. Unlike the rules' own, they can't be made again for nothing."""
    return Ledger(home.model_answers, Delta)


def last_build(home: Home) -> Build | None:
    with suppress(OSError, ValidationError):
        return Build.model_validate_json(home.model_build.read_bytes())
    return None


def unknown_element(element_id: str) -> InputError:
    return InputError(
        f'The model has no element "{one_line(element_id, 40)}". To see them, run: cos model show'
    )


class Store:
    """One look at the home. Make another to see later changes."""

    def __init__(self, home: Home) -> None:
        self.home, self.settings = home, load_config(home).settings
        self.intake, self.pages = Intake(home, self.settings), Pages(home)
        self.file = SealedFile(home.model_snapshot, Snapshot)

    @cached_property
    def corrections(self) -> list[Correction]:
        return [
            each._replace(text=without_secrets(each.text))
            for each in self.pages.corrections()
            if not mentions_work(each.text, self.settings.work)
        ]

    @cached_property
    def terms(self) -> str:
        """All the ways in which the operator can withdraw something from the model."""
        marks = [feeder.mark(self.home) for feeder in (FACTS, CONTACTS)]
        return sha256(f"{self.intake.terms} {self.settings.timezone} {marks} {self.corrections}")[:24]

    def mark(self) -> str:
        seals = [feeder.file(self.home).seal().sha256 for feeder in FEEDERS]
        asked = self.home.model_answers
        return sha256(f"{seals} {sha256(asked.read_bytes() if asked.exists() else b'')}")[:24]

    def has_news(self) -> bool:
        is_stale = self.home.model_snapshot.exists() and self.file.seal().terms != self.terms
        return is_stale or any(feeder.has_news(self.intake) for feeder in FEEDERS)

    def stored(self) -> Snapshot:
        return next(iter(self.file.read()[1]), Snapshot())

    def snapshot(self) -> Snapshot:
        """What has been withdrawn or corrected since the last build shows at once."""
        seal, stored = self.file.read()
        if stored and seal.terms == self.terms:
            return stored[0]
        return self.composition.snapshot()

    @cached_property
    def composition(self) -> Composition:
        """As of the last build, but for what the operator has said or unsaid since."""
        built = last_build(self.home)
        return self.compose(self.rules_deltas(catch_up=True), built.at) if built else self.compose([], None)

    def rules_deltas(self, *, catch_up: bool = False) -> list[Delta]:
        """Deltas that were made under another work boundary are never used."""
        deltas = []
        for feeder in FEEDERS:
            seal, stored = feeder.file(self.home).read()
            is_valid = seal.terms == self.intake.terms
            if (
                catch_up
                and (feeder in (FACTS, CONTACTS, VOICE) or not is_valid)
                and feeder.has_news(self.intake)
            ):
                deltas += feeder.fresh(self.intake)
            elif is_valid:
                deltas += stored
        return self._without_forgotten(deltas)

    def standing_answers(self, deltas: Sequence[Delta]) -> list[Delta]:
        """Those whose window is still there, and still says what the model was shown."""
        questions = {(each.window, each.question) for each in deltas if each.askable}
        held = {each.window: each for each in answers(self.home) if (each.window, each.answers) in questions}
        return list(held.values())

    def drop_withdrawn_answers(self, deltas: Sequence[Delta]) -> None:
        standing = self.standing_answers(deltas)
        if len(standing) != sum(1 for _ in answers(self.home)):
            write_atomically(self.home.model_answers, "".join(e.model_dump_json() + "\n" for e in standing))

    def compose(self, deltas: Sequence[Delta], now: datetime | None) -> Composition:
        times = [each.at for each in deltas if each.feed in _DATED_FEEDS] or [each.at for each in deltas]
        newest = max(times, default=now or _EPOCH)
        as_of = min(newest, now or newest)
        every = [*deltas, *self.standing_answers(deltas), *self._notes(as_of)]
        return Composition(every, [*self.corrections, *self._blocks()], lexicon(), self.settings.zone, as_of)

    def _blocks(self) -> Iterator[Correction]:
        """Blocking a contact also takes out the mail that came before the block."""
        for contact in Book(contact_changes(self.home)).contacts.values():
            for address in contact.addresses if contact.tier is Tier.BLOCKED else ():
                yield Correction(Action.FORGET, point_id(f"address:{address}"))

    def _notes(self, as_of: datetime) -> Iterator[Delta]:
        for note in (each for each in self.corrections if each.action is Action.NOTE):
            yield self.intake.gates.delta(*read_note(note, self.settings.zone, as_of, lexicon()))

    def _without_forgotten(self, deltas: list[Delta]) -> list[Delta]:
        """Even when the facts could not be read again."""
        gone: set[str] = set()
        for facts in (facts_of(self.home, domain) for domain in fact_domains(self.home)):
            gone |= facts.records.keys() - {fact.fact_id for fact in remembered(facts)}
        return [delta for delta in deltas if delta.window not in gone]
