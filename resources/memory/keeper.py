"""Remembering, amending, contradicting, forgetting and answering. Each appends one record."""

import difflib
import secrets
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, cached_property
from importlib.resources import files

from filelock import FileLock

from resources.home import Home
from resources.language_packs import date_reader
from resources.memory.ledgers import DOMAIN_NAME, audit, fact_domains, fact_ledger, facts_of
from resources.memory.questions import Questions
from rules.day_wording import day_and_month, spelt
from rules.errors import InputError
from rules.memory.dating import Dating
from rules.memory.fact import FOLLOWS, Fact, Facts, Provenance, Role, Testimony, short_id, typed_id
from rules.memory.questions import AMBIGUOUS_DATE, Question, Status, doubts
from rules.memory.understanding import Understood, rivals, understand
from rules.memory.words import KNOWN_DOMAINS, Words
from rules.plain_text import one_line
from rules.records.settings import Settings


@cache
def fact_words() -> Words:
    return Words(tomllib.loads((files("rules.memory") / "words.toml").read_text(encoding="utf-8")))


def find_fact(home: Home, fact_id: str) -> tuple[Fact, Facts]:
    """With all the facts of its domain."""
    for domain in fact_domains(home):
        facts = facts_of(home, domain)
        if fact := facts.records.get(typed_id(fact_id)):
            return fact, facts
    raise InputError(f'No fact has the id "{one_line(fact_id, 40)}". To list them, run: cos memory list')


@dataclass(frozen=True)
class Kept:
    fact: Fact
    questions: tuple[Question, ...] = ()
    redacted: bool = False
    is_new: bool = True


@dataclass(frozen=True)
class Keeper:
    home: Home
    settings: Settings
    at: datetime
    via: str = "cli"

    def understand(self, text: str, domain: str | None = None) -> Understood:
        named = None if domain is None else self._domain(domain)
        return understand(text, named, self._dating, self.settings.work)

    def remember(self, understood: Understood) -> Kept:
        """Saying a thing twice stores it once. A second expiry date for one thing contradicts the first."""
        with self._lock():
            return self._remember(understood, facts_of(self.home, understood.domain))

    def keep(self, testimony: Testimony) -> Kept:
        """Its id comes from its source, so it is never stored again, not even once it is forgotten."""
        understood = self.understand(testimony.text, testimony.domain)
        fact_id = short_id("f", f"{testimony.source_id} {testimony.text}", 7)
        with self._lock():
            facts = facts_of(self.home, understood.domain)
            if fact_id in facts.records:
                return Kept(facts.records[fact_id], is_new=False)
            fields = {"fact_id": fact_id, "confidence_basis": testimony.basis, "reminds": testimony.reminds}
            return self._remember(understood, facts, testimony.source_id, fields)

    def _remember(
        self, understood: Understood, facts: Facts, source: str = "", fields: Mapping[str, object] = {}
    ) -> Kept:
        said = (understood.statement.casefold(), [each.days for each in understood.dates])
        for fact in facts.standing:
            if (fact.statement.casefold(), [each.days for each in fact.dates]) == said:
                return Kept(fact, redacted=understood.redacted, is_new=False)
        others = [fact for fact in facts.standing if rivals(understood, fact, self._dating)]
        return self._append("remember", understood, contradicts=others, source=source, fields=fields)

    def amend(self, fact_id: str, text: str) -> Kept:
        with self._lock():
            old = self._standing(fact_id)
            return self._append("amend", self.understand(text, old.domain), supersedes=[old])

    def contradict(self, fact_id: str, text: str) -> Kept:
        with self._lock():
            old = self._standing(fact_id)
            return self._append("contradict", self.understand(text, old.domain), contradicts=[old])

    def follow_up(self, fact_id: str, text: str) -> Kept:
        """A later fact about an earlier one, which still stands. The link outlives an amendment."""
        with self._lock():
            old = self._standing(fact_id)
            source = f"{FOLLOWS}{old.first_id or old.fact_id}"
            return self._append("follow-up", self.understand(text, old.domain), source=source)

    def forget(self, fact_id: str) -> Fact:
        """Returns the fact that was forgotten."""
        with self._lock():
            old = self._standing(fact_id)
            self._retract("forget", old)
            return old

    def move(self, fact_id: str, domain: str) -> Kept:
        """Its dates stay as they were read. A crash can double it, but never lose it."""
        with self._lock():
            old = self._standing(fact_id)
            there = self.understand(old.statement, domain)
            if there.domain == old.domain:
                return Kept(old, is_new=False)
            fields = {
                "first_id": old.first_id or old.fact_id,
                "effective_at": old.effective_at,
                "confidence_basis": old.confidence_basis,
                "reminds": old.reminds,
            }
            kept = self._append(
                "move",
                replace(there, dates=old.dates, subject=there.subject if there.redacted else old.subject),
                fields=fields,
            )
            self._retract("move", old)
            return kept

    def _retract(self, action: str, old: Fact) -> None:
        retraction = self._blank(old.domain, self.via).model_copy(update={"retracts": (old.fact_id,)})
        fact_ledger(self.home, old.domain).append(retraction)
        audit(self.home, self.at, self.via, action, old.fact_id, retraction=retraction.fact_id)

    def answer(self, question_id: str, text: str) -> Kept:
        with self._lock():
            questions = Questions(self.home)
            question = questions.open(question_id)
            about = [self._standing(each) for each in question.about]
            understood = self._answered(question, about, text)
            kept = self._append("answer", understood, supersedes=about, source=f"question:{question.id}")
            questions.mark([question], Status.ANSWERED, self.at, kept.fact.fact_id)
            return kept

    def _answered(self, question: Question, about: Sequence[Fact], text: str) -> Understood:
        if not about:
            understood = self.understand(text)
            return replace(understood, statement=f"{question.text} Answer: {understood.statement}")
        names = [(str(place), *question.about[place - 1 : place]) for place in (1, 2)]
        chosen = next((place for place, each in enumerate(names) if typed_id(text) in each), None)
        if question.code == AMBIGUOUS_DATE:
            return self._settled(about[0], question, text if chosen is None else question.choices[chosen])
        if chosen is not None:
            return _as_it_stands(about[chosen])
        understood = self.understand(text, question.domain)
        bare = understood.statement in (each.text for each in understood.dates)
        if bare or " " not in understood.statement:
            raise InputError(f"Answer {question.id} with 1, 2, or the whole fact as it should stand.")
        return understood

    def _settled(self, fact: Fact, question: Question, text: str) -> Understood:
        """The other dates stay as they were read: "tomorrow" has moved since."""
        place, dated = next((place, each) for place, each in enumerate(fact.dates) if each.is_ambiguous)
        found = self._dating.days(text)
        if len(found) != 1 or (day := found[0].date) is None:
            raise InputError(f'Answer {question.id} with 1, 2, or a date such as "{question.choices[0]}".')
        if str(day.year) not in text:
            day = next((each for each in dated.days if (each.month, each.day) == (day.month, day.day)), day)
        # The year of an anniversary's next day is not the year of the event.
        written = day_and_month(day) if dated.role is Role.YEARLY else spelt(day)
        settled = dated.model_copy(update={"text": written, "days": (day,), "assumption": ""})
        return replace(
            _as_it_stands(fact),
            statement=fact.statement.replace(dated.text, written, 1),
            subject=fact.subject.replace(dated.text, written, 1),
            dates=(*fact.dates[:place], settled, *fact.dates[place + 1 :]),
        )

    def _append(
        self,
        action: str,
        understood: Understood,
        *,
        supersedes: Sequence[Fact] = (),
        contradicts: Sequence[Fact] = (),
        source: str = "",
        fields: Mapping[str, object] = {},
    ) -> Kept:
        fact = self._blank(understood.domain, source or self.via).model_copy(
            update={
                "statement": understood.statement,
                "subject": understood.subject,
                "dates": understood.dates,
                "document_references": understood.documents,
                "sensitivity": understood.sensitivity,
                "supersedes": tuple(each.fact_id for each in supersedes),
                "contradicts": tuple(each.fact_id for each in contradicts),
                "first_id": next((each.first_id or each.fact_id for each in supersedes), ""),
                **fields,
            }
        )
        doubted = doubts(fact, Facts(contradicts))
        questions = tuple(each for each in doubted if fact.reminds or each.code != AMBIGUOUS_DATE)
        # First, since a question about a fact that was never stored lapses by itself.
        Questions(self.home).ask(questions, self.at)
        fact_ledger(self.home, fact.domain).append(fact)
        audit(self.home, self.at, self.via, action, fact.fact_id)
        return Kept(fact, questions, understood.redacted)

    def _blank(self, domain: str, source: str) -> Fact:
        return Fact(
            fact_id=short_id("f", secrets.token_hex(), 7),
            domain=domain,
            recorded_at=self.at,
            effective_at=self.at,
            statement="",
            source=Provenance(source_id=source, observed_at=self.at),
            confidence_basis="direct_operator_statement" if self.via == "cli" else "relayed_by_assistant",
        )

    def _standing(self, fact_id: str) -> Fact:
        fact, facts = find_fact(self.home, fact_id)
        if not facts.stands(fact.fact_id):
            state = {"retraction": "a retraction"}.get(facts.state(fact), f"already {facts.state(fact)}")
            raise InputError(
                f"{fact.fact_id} is {state}. Nothing was changed. See: cos memory history {fact.fact_id}"
            )
        return fact

    def _domain(self, typed: str) -> str:
        name = typed.strip().lower()
        if not DOMAIN_NAME.fullmatch(name):
            raise InputError(f"A domain is one short word, such as {', '.join(KNOWN_DOMAINS)}.")
        # A slip would put a fact outside the domain that hides it from assistants.
        known = [*KNOWN_DOMAINS, *fact_domains(self.home)]
        if name not in known and (near := difflib.get_close_matches(name, KNOWN_DOMAINS, 1, 0.82)):
            return near[0]
        return name

    @cached_property
    def _dating(self) -> Dating:
        today = self.at.astimezone(self.settings.zone).date()
        return Dating(date_reader(), fact_words(), today, self.settings.date_order)

    def _lock(self) -> FileLock:
        return FileLock(self.home.lock("memory"), mode=0o600)


def _as_it_stands(fact: Fact) -> Understood:
    return Understood(
        fact.statement,
        fact.domain,
        fact.subject,
        fact.dates,
        fact.document_references,
        fact.sensitivity,
        False,
    )
