"""Where deltas come from. Each feed has a mark that moves when it has news, and reads only what it must."""

import json
import tomllib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from importlib.resources import files
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from resources import layout
from resources.approvals import deleted_with_approval
from resources.artefacts import Artefact, Chain, DamagedArtefact
from resources.contacts.store import contact_changes
from resources.files import file_sha256
from resources.home import Home
from resources.memory.ledgers import fact_domains, facts_of
from resources.personal_model.sealed import SealedFile
from rules.contacts.book import Book
from rules.email.boundary import is_operator, is_work, mentions_work
from rules.email.envelope import MailEnvelope
from rules.email.guards import work_breach
from rules.personal_model.delta import Delta
from rules.personal_model.from_activity import read_session
from rules.personal_model.from_mail import read_mail
from rules.personal_model.from_notes import (
    is_spoken,
    read_contact,
    read_fact,
    read_spoken,
    remembered,
    repeats,
)
from rules.personal_model.gates import Gates
from rules.personal_model.lexicon import Lexicon
from rules.personal_model.vocabulary import Feed
from rules.records.base import sha256
from rules.records.coverage import Sighting
from rules.records.finding import Finding
from rules.records.routing import Tier
from rules.records.run import Stage, chain_name
from rules.records.settings import Settings

_READING = 1  # raise it when the rules come to read a window differently


@cache
def lexicon() -> Lexicon:
    packs = (files(package) / "words.toml" for package in ("rules.personal_model", "rules.memory"))
    return Lexicon(*(tomllib.loads(pack.read_text(encoding="utf-8")) for pack in packs))


@dataclass(frozen=True)
class Intake:
    home: Home
    settings: Settings

    @cached_property
    def gates(self) -> Gates:
        return Gates(self.settings, lexicon())

    @cached_property
    def terms(self) -> str:
        """When these change, every feed is read again from its start."""
        boundary = self.settings.model_dump_json(include={"work", "activity", "addresses"})
        deleted = sorted(item for item in deleted_with_approval(self.home) if item.endswith(layout.ENVELOPES))
        return sha256(f"{version('personal-cos')} {_READING} {boundary}{''.join(deleted)}")[:24]


class Feeder(NamedTuple):
    name: str
    mark: Callable[[Home], str]  # empty while there is nothing to read
    read: Callable[[Intake, str, Sequence[Delta]], Iterable[Delta]]  # given the last mark and its deltas

    def file(self, home: Home) -> SealedFile[Delta]:
        return SealedFile(home.deltas(self.name), Delta)

    def has_news(self, intake: Intake) -> bool:
        seal, mark = self.file(intake.home).seal(), self.mark(intake.home)
        is_begun = bool(mark) or intake.home.deltas(self.name).exists()
        return is_begun and (seal.terms, seal.mark) != (intake.terms, mark)

    def fresh(self, intake: Intake) -> list[Delta]:
        """A window's later delta replaces its earlier one."""
        seal, stored = self.file(intake.home).read()
        mark, stored = (seal.mark, stored) if seal.terms == intake.terms else ("", [])
        deltas = {delta.window: delta for delta in self.read(intake, mark, stored)}
        return sorted(deltas.values(), key=lambda delta: (delta.at, delta.window))


def _hashes(paths: Iterable[Path]) -> str:
    return " ".join(file_sha256(path)[:16] for path in paths if path.exists())


def _facts_mark(home: Home) -> str:
    return _hashes(map(home.fact_ledger, fact_domains(home)))


def _read_facts(intake: Intake, _mark: str, _stored: Sequence[Delta]) -> Iterator[Delta]:
    for domain in fact_domains(intake.home):
        facts = facts_of(intake.home, domain)
        for fact in remembered(facts):
            if not mentions_work(fact.statement, intake.settings.work):
                yield intake.gates.delta(*read_fact(fact, facts.stands(fact.fact_id), lexicon()))


def _read_contacts(intake: Intake, _mark: str, _stored: Sequence[Delta]) -> Iterator[Delta]:
    changes, settings = list(contact_changes(intake.home)), intake.settings
    changed = {change.contact.contact_id: change.at for change in changes}
    for contact in Book(changes).contacts.values():
        own = tuple(
            a for a in contact.addresses if not (is_work(a, settings.work) or is_operator(a, settings))
        )
        if contact.tier is not Tier.BLOCKED and (own or not contact.addresses):
            card = contact.model_copy(update={"addresses": own})
            yield intake.gates.delta(*read_contact(card, changed[contact.contact_id]))


def _chains(home: Home, domain: str) -> list[Chain]:
    return [Chain(home, chain_name(Stage.VERIFICATION, domain, history=each)) for each in (True, False)]


def _heads(home: Home, domain: str) -> str:
    heads = {chain.name: head.sha256 for chain in _chains(home, domain) if (head := chain.links.last())}
    return json.dumps(heads) if heads else ""


def _unread(home: Home, domain: str, mark: str) -> Iterator[tuple[Artefact, list[Finding]]]:
    """A damaged artefact is passed over: every brief and `cos verify` tell of those."""
    done = set(json.loads(mark or "{}").values())
    for chain in _chains(home, domain):
        for verified in list(takewhile(lambda each: each.ref.sha256 not in done, chain.newest_first()))[::-1]:
            with suppress(DamagedArtefact):
                yield verified, list(verified.records(layout.FINDINGS, Finding))


def _read_mail(intake: Intake, mark: str, stored: Sequence[Delta]) -> Iterator[Delta]:
    yield from stored
    for verified, findings in _unread(intake.home, Feed.EMAIL, mark):
        for finding, envelope in _with_envelopes(verified, findings):
            reading = read_mail(finding, envelope, intake.settings, lexicon(), quoted=envelope is not None)
            if reading and not (envelope and work_breach(envelope, intake.settings)):
                yield intake.gates.delta(*reading)


def _with_envelopes(
    verified: Artefact, findings: list[Finding]
) -> Iterator[tuple[Finding, MailEnvelope | None]]:
    waiting = {finding.source_id: finding for finding in findings}
    for ref in verified.manifest.inputs if waiting else ():
        if ref.chain.endswith(chain_name(Stage.SOURCE, Feed.EMAIL)):
            with suppress(DamagedArtefact):
                for envelope in Artefact(verified.home, ref).records(layout.ENVELOPES, MailEnvelope):
                    if finding := waiting.pop(envelope.source_id, None):
                        yield finding, envelope
    yield from ((finding, None) for finding in waiting.values())


def _voice_mark(home: Home) -> str:
    heads = _heads(home, Feed.VOICE)
    return heads and json.dumps(json.loads(heads) | {"facts": _facts_mark(home)})


def _read_voice(intake: Intake, mark: str, stored: Sequence[Delta]) -> Iterator[Delta]:
    """A memo may give one sentence as a fact and as a finding. The fact stands for both."""
    home = intake.home
    facts = [fact for domain in fact_domains(home) for fact in facts_of(home, domain).records.values()]
    spoken = list(filter(is_spoken, facts))
    findings = (finding for each in _unread(home, Feed.VOICE, mark) for finding in _still_stored(*each))
    readings = filter(None, (read_spoken(finding, lexicon()) for finding in findings))
    deltas = [*stored, *(intake.gates.delta(*reading) for reading in readings)]
    return (delta for delta in deltas if not repeats(delta, spoken))


def _still_stored(verified: Artefact, findings: list[Finding]) -> list[Finding]:
    """Without those whose record's text has been cleaned up."""
    gone: set[str | None] = set()
    for source in (Artefact(verified.home, ref) for ref in verified.manifest.inputs):
        with suppress(DamagedArtefact):
            if layout.ENVELOPES in source.deleted:
                gone |= {each.source_id for each in source.records(layout.SIGHTINGS, Sighting)}
    return [finding for finding in findings if finding.source_id not in gone]


def _activity_mark(home: Home) -> str:
    return f"{_heads(home, Feed.ACTIVITY)}{_hashes([home.ledger('activity-expired')])}"


def _read_sessions(intake: Intake, _mark: str, stored: Sequence[Delta]) -> Iterator[Delta]:
    """Late frames can join or split sessions, so a delta lasts only as long as its session does."""
    from resources.activity.stored import sessions

    known = {delta.digest: delta for delta in stored}
    for session in sessions(intake.home):
        digest = f"{session.digest} {session.closed:d}{session.expired:d}"
        delta = known.get(digest) or intake.gates.delta(*read_session(session, lexicon()))
        yield delta.model_copy(update={"digest": digest})


FACTS = Feeder("facts", _facts_mark, _read_facts)
CONTACTS = Feeder("contacts", lambda home: _hashes([contact_changes(home).path]), _read_contacts)
VOICE = Feeder("voice", _voice_mark, _read_voice)
FEEDERS = (
    Feeder("mail", lambda home: _heads(home, Feed.EMAIL), _read_mail),
    CONTACTS,
    FACTS,
    VOICE,
    Feeder("sessions", _activity_mark, _read_sessions),
)
