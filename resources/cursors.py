"""Where each source was last read up to."""

from pydantic import Field, ValidationError

from resources import layout
from resources.artefacts import Artefact, Chain
from resources.files import write_atomically
from resources.home import Home
from resources.sources import Cursor
from rules.records.base import Record, sha256
from rules.records.settings import Source


class SavedCursor(Record):
    schema_name: str = Field("cursor/v1", alias="schema")
    account_alias: str
    scope: str
    position: Cursor | None
    manifest_sha256: str = ""  # of the collection that supports this position


def scope_of(name: str, source: Source) -> str:
    """Changes when a name is given to another mailbox, and not when the same one moves host or port."""
    return sha256(f"{name}\n{source.kind}\n{source.user}\n{source.path}")[:16]


def load_cursor(home: Home, domain: str, name: str) -> SavedCursor | None:
    """A missing file means a fresh start. A damaged one raises `ValidationError`."""
    try:
        return SavedCursor.model_validate_json(home.cursor(domain, name).read_bytes())
    except FileNotFoundError:
        return None


def save_cursor(home: Home, domain: str, cursor: SavedCursor, collected: Artefact) -> None:
    supported = cursor.model_copy(update={"manifest_sha256": collected.ref.sha256})
    write_atomically(home.cursor(domain, cursor.account_alias), supported.model_dump_json(indent=1) + "\n")


def starting_position(
    chain: Chain, domain: str, name: str, scope: str, damaged: Artefact | None
) -> Cursor | None:
    """The saved cursor; or, if it or a collection not yet judged is damaged, the last sound one before."""
    try:
        saved = load_cursor(chain.home, domain, name)
        if damaged is None:
            return saved.position if saved and saved.scope == scope else None
    except (ValidationError, OSError):
        pass
    for artefact in chain.newest_first():
        if (damaged is None or artefact.ref.sequence < damaged.ref.sequence) and not artefact.damage():
            cursors = artefact.records(layout.CURSORS, SavedCursor)
            return next((cursor.position for cursor in cursors if cursor.scope == scope), None)
    return None
