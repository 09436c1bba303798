"""What the operator's own words say: remembered facts, voice memos, the address book and notes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time, tzinfo

from rules.contacts.book import Contact
from rules.memory.fact import Fact, Facts
from rules.personal_model.corrections import Correction
from rules.personal_model.delta import (
    LONGEST_NAME,
    LONGEST_QUOTE,
    YOU,
    Claim,
    Delta,
    Entity,
    Window,
    words_of,
)
from rules.personal_model.lexicon import Lexicon
from rules.personal_model.vocabulary import EVERYDAY, PEOPLE, Feed, Kind, Predicate
from rules.plain_text import one_line
from rules.records.base import sha256
from rules.records.finding import Finding
from rules.records.finding import Kind as FindingKind

Reading = tuple[Window, list[Claim]]


def remembered(facts: Facts) -> Iterator[Fact]:
    """Those that stand, and those that they amended. Forgetting a fact takes its earlier wordings too."""
    for fact in facts.records.values():
        last, seen = fact, {fact.fact_id}
        while (later := facts.ended_by.get(last.fact_id)) and later.fact_id not in seen:
            last = later
            seen.add(later.fact_id)
        if facts.stands(last.fact_id):
            yield fact


def is_spoken(fact: Fact) -> bool:
    return fact.source.source_id.startswith(f"{Feed.VOICE}:")


def read_fact(fact: Fact, stands: bool, lexicon: Lexicon) -> Reading:
    feed = Feed.VOICE if is_spoken(fact) else Feed.MEMORY
    domain = lexicon.domain(fact.statement) if fact.domain == EVERYDAY else fact.domain
    window, claims = read_words(fact.fact_id, feed, fact.recorded_at, fact.statement, domain, lexicon)
    askable = window.askable if stands else ()
    return replace(window, domain=fact.domain, past=not stands, askable=askable), claims


def statement_key(text: str) -> str:
    """One sentence is one point, whether it was typed, spoken or both."""
    return f"fact:{sha256(' '.join(words_of(one_line(text, LONGEST_QUOTE))))[:20]}"


def read_words(source_id: str, feed: Feed, at: datetime, text: str, domain: str, lexicon: Lexicon) -> Reading:
    quote = one_line(text, LONGEST_QUOTE)
    noted = Entity(Kind.FACT, statement_key(text), quote)
    claims = [Claim(YOU, Predicate.NOTED, noted, quote, domain)]
    for name, role in lexicon.people_in(quote):
        person = Entity.named(Kind.PERSON, name)
        claims.append(Claim(noted, Predicate.MENTIONS, person, quote, domain))
        if role:
            claims.append(Claim(person, Predicate.RELATED_TO, YOU, quote, domain, role))
    parties = frozenset({noted.key})
    return Window(source_id, feed, source_id, at, (quote,), parties, askable=(quote,), domain=domain), claims


def read_contact(contact: Contact, at: datetime) -> Reading:
    keys = tuple(f"address:{address}" for address in contact.addresses) or (f"contact:{contact.contact_id}",)
    name = one_line(contact.label, LONGEST_NAME)
    person, card = Entity(Kind.PERSON, keys[0], name), f"{name} is in your contacts"
    lines, parties = [card], {person.key}
    claims = [Claim(YOU, Predicate.KNOWS, person, card, PEOPLE)]
    if day := _birthday(contact):
        lines.append(text := f"{name}'s birthday is {day.day} {day:%B}")
        birthday = Entity(Kind.FACT, f"fact:birthday {contact.contact_id}", text)
        parties.add(birthday.key)
        claims.append(Claim(birthday, Predicate.MENTIONS, person, text, "relationships"))
    source = contact.contact_id
    return Window(source, Feed.CONTACTS, source, at, tuple(lines), frozenset(parties), same=keys), claims


def _birthday(contact: Contact) -> date | None:
    """Without its year, which would make it a date of birth."""
    try:
        return date.fromisoformat(f"2000{contact.birthday[-6:]}") if contact.birthday else None
    except ValueError:
        return None


def read_spoken(finding: Finding, lexicon: Lexicon) -> Reading | None:
    """One matter of a memo."""
    text = next((each.sentence for each in finding.matched_evidence if each.sentence), "")
    if not text or finding.kind in (FindingKind.RECORD, FindingKind.NOTE):
        return None
    at = finding.source_citation.dated
    window, claims = read_words(finding.source_id, Feed.VOICE, at, text, lexicon.domain(text), lexicon)
    return replace(window, id=finding.finding_id), claims


def repeats(delta: Delta, spoken: Sequence[Fact]) -> bool:
    """Whether a memo's finding says what the same memo gave as a fact."""
    said = {word for claim in delta.claims for word in words_of(claim.quote)}
    return any(
        delta.source_id.startswith(fact.source.source_id.partition(" ")[0])
        and said.issuperset(words_of(fact.statement))
        for fact in spoken
    )


def read_note(note: Correction, zone: tzinfo, otherwise: datetime, lexicon: Lexicon) -> Reading:
    try:
        at = datetime.combine(date.fromisoformat(note.target), time(), zone)
    except ValueError:
        at = otherwise
    source = f"note:{sha256(note.text)[:8]}"
    return read_words(source, Feed.PROFILE, at, note.text, lexicon.domain(note.text), lexicon)
