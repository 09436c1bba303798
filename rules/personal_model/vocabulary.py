"""The kinds of thing that the model knows, and the only relations that may hold between them."""

from enum import StrEnum
from typing import NamedTuple


class Feed(StrEnum):
    """Each is spelt as `assistant.hidden_domains` spells it."""

    EMAIL = "email"
    CONTACTS = "contacts"
    MEMORY = "memory"
    VOICE = "voice"
    ACTIVITY = "activity"
    PROFILE = "profile"  # what the operator wrote into the model's own pages


class Kind(StrEnum):
    """Where one thing is met as two kinds, the earlier holds."""

    SELF = "self"
    PERSON = "person"
    ORGANISATION = "organisation"
    PLACE = "place"
    PROJECT = "project"
    TOPIC = "topic"
    SITE = "site"
    APP = "app"
    FACT = "fact"


class Predicate(StrEnum):
    RELATED_TO = "related_to"
    KNOWS = "knows"
    BELONGS_TO = "belongs_to"
    WRITES_TO = "writes_to"
    CHATS_WITH = "chats_with"
    BILLS = "bills"
    PAYS = "pays"
    SEES = "sees"
    NOTIFIES = "notifies"
    LIVES_IN = "lives_in"
    WORKS_ON = "works_on"
    INTERESTED_IN = "interested_in"
    DISCUSSES = "discusses"
    INVOLVED_IN = "involved_in"
    APPEARS_WITH = "appears_with"
    READS = "reads"
    VISITS = "visits"
    USES = "uses"
    OPENED_IN = "opened_in"
    NOTED = "noted"
    MENTIONS = "mentions"


class Relation(NamedTuple):
    subjects: frozenset[Kind]
    objects: frozenset[Kind]
    verb: str  # after a name
    own_verb: str  # after "You"
    inward: str  # of the object, with {} for a subject other than the operator


def _relation(subjects: str, objects: str, verb: str, own_verb: str, inward: str) -> Relation:
    ends = (frozenset(map(Kind, kinds.split())) for kinds in (subjects, objects))
    return Relation(next(ends), next(ends), verb, own_verb, inward)


_PARTY, _MATTER = "person organisation", "project topic"
RELATIONS: dict[str, Relation] = {
    Predicate.RELATED_TO: _relation("person", "self", "is close to", "", ""),
    Predicate.KNOWS: _relation("self person", _PARTY, "knows", "know", "Known to {}"),
    Predicate.BELONGS_TO: _relation("self person", "organisation", "is with", "are with", "Includes {}"),
    Predicate.WRITES_TO: _relation("self person", f"self {_PARTY}", "writes to", "write to", ""),
    Predicate.CHATS_WITH: _relation("self", "person", "", "chat with", ""),
    Predicate.BILLS: _relation(_PARTY, "self", "bills", "", ""),
    Predicate.PAYS: _relation("self", _PARTY, "", "pay", ""),
    Predicate.SEES: _relation("self", _PARTY, "", "have appointments with", ""),
    Predicate.NOTIFIES: _relation("organisation", "self", "sends notices to", "", ""),
    Predicate.LIVES_IN: _relation("self person", "place", "lives in", "live in", "Home to {}"),
    Predicate.WORKS_ON: _relation("self person", _MATTER, "works on", "work on", "Worked on by {}"),
    Predicate.INTERESTED_IN: _relation(
        "self person", f"{_MATTER} place", "is interested in", "are interested in", "Of interest to {}"
    ),
    Predicate.DISCUSSES: _relation(f"self {_PARTY}", _MATTER, "discusses", "discuss", "Discussed with {}"),
    Predicate.INVOLVED_IN: _relation("person", _MATTER, "seems involved in", "", "Seems to involve {}"),
    Predicate.APPEARS_WITH: _relation(
        "person", "person", "shares threads with", "", "Shares threads with {}"
    ),
    Predicate.READS: _relation("self", _MATTER, "", "read", ""),
    Predicate.VISITS: _relation("self", "site place", "", "visit", ""),
    Predicate.USES: _relation("self", "app", "", "use", ""),
    Predicate.OPENED_IN: _relation(_MATTER, "site app", "is opened in", "", "Where you open {}"),
    Predicate.NOTED: _relation("self", "fact", "", "noted", ""),
    Predicate.MENTIONS: _relation(
        f"fact {_MATTER}", f"{_PARTY} {_MATTER} place", "mentions", "", "Comes up in {}"
    ),
}

# Domains that say nothing of what a thing is about.
PEOPLE, EVERYDAY = "people", "admin"
GENERAL = frozenset({PEOPLE, EVERYDAY})
