"""The ledger of contacts, and the policy file."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice

from filelock import FileLock

from resources.config import read_typed_text
from resources.files import write_atomically
from resources.home import Home
from resources.ledger import Ledger
from rules.contacts.book import Book, ContactChange
from rules.contacts.policy import Policy, read_policy
from rules.contacts.trust import Trust
from rules.plain_text import one_line
from rules.records.base import Notice, Record

_STARTER = """\
# What each trust tier does. The next run follows an edit.
#
#   deliver_now   at least review, in a brief published within minutes
#   surface_soon  at least review, in the next brief
#   digest        as the rules find it, in the next brief
#   group         like digest, but what isn't pressing shares one line
#   audit_only    only counted; for the blocked tier alone

# For a sender who is no contact: priority, standard or public.
default_tier = "standard"

[tiers]
"""


class TrustMark(Record):
    """The contacts and the policy as a run found them. The ledger only grows, so a count fixes the book."""

    changes: int = 0
    policy: Policy = Policy()

    def trust(self, home: Home) -> Trust:
        changes = islice(contact_changes(home), self.changes) if self.changes else ()
        return Trust(Book(changes), self.policy)


def contact_changes(home: Home) -> Ledger[ContactChange]:
    return Ledger(home.ledger("contacts"), ContactChange)


def mark_trust(home: Home) -> tuple[TrustMark, list[Notice]]:
    """Never fails: a fault is a warning."""
    policy, warnings = load_policy(home)
    try:
        return TrustMark(changes=sum(1 for _ in contact_changes(home)), policy=policy), warnings
    except OSError as error:
        text = f"ledger/contacts.jsonl can't be read ({error.strerror}), so no contact's tier applies."
        return TrustMark(policy=policy), [*warnings, Notice(code="contacts_unreadable", text=text)]


def load_policy(home: Home) -> tuple[Policy, list[Notice]]:
    try:
        policy, faults = read_policy(tomllib.loads(read_typed_text(home.config_file("policy"))))
    except FileNotFoundError:
        return Policy(), []
    except (OSError, tomllib.TOMLDecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else one_line(str(error))
        text = f"config/policy.toml can't be read ({cause}), so its defaults apply. Correct that file."
        return Policy(), [Notice(code="config_broken", text=text)]
    text = f"Part of config/policy.toml is ignored: {one_line('; '.join(faults), 300)}. Correct it there."
    return policy, [Notice(code="config_invalid", text=text)] if faults else []


def offer_policy(home: Home) -> None:
    """Write the defaults out, so that there is something to edit."""
    if not (path := home.config_file("policy")).exists():
        lines = (f'{tier} = "{handling}"\n' for tier, handling in Policy().tiers.items())
        with suppress(OSError):
            write_atomically(path, _STARTER + "".join(lines))


class BookEdit:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.changes: list[ContactChange] = []

    def make(self, change: ContactChange) -> None:
        self.book.apply(change)
        self.changes.append(change)


@contextmanager
def editing_contacts(home: Home) -> Iterator[BookEdit]:
    """The changes are written together at the end, and not at all after an error."""
    with FileLock(home.lock("contacts"), mode=0o600):
        edit = BookEdit(Book(contact_changes(home)))
        yield edit
        contact_changes(home).append(*edit.changes)
    offer_policy(home)
