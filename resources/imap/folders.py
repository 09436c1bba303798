"""Which of an account's folders are read, and in what order."""

from collections.abc import Iterable
from dataclasses import dataclass

from imapclient import imap_utf7

from resources.imap import syntax
from resources.imap.connection import Connection
from resources.mail.folder_roles import READING_ORDER, folder_role
from rules.email.envelope import FolderRole
from rules.plain_text import printable

GMAIL = "X-GM-EXT-1"

_INBOX = b"INBOX"
_UNSELECTABLE = frozenset({"\\noselect", "\\nonexistent"})
_VIEWS = frozenset({"\\all", "\\allmail", "\\flagged", "\\important"})


@dataclass(frozen=True)
class Folder:
    wire_name: bytes  # sent back exactly as it was listed
    name: str
    role: FolderRole
    is_view: bool = False  # such as All Mail: it shows other folders' mail, and perhaps some of its own

    @property
    def key(self) -> str:
        """Unlike `name`, it is different for every folder."""
        return self.wire_name.decode("latin-1")


def folders_to_read(connection: Connection, skipped: Iterable[str]) -> list[Folder]:
    folders = {_INBOX: Folder(_INBOX, "INBOX", FolderRole.MAIL)}
    for listed in connection.list_folders():
        match listed:
            case [list(attributes), _, name, *_]:
                wire_name = name if isinstance(name, bytes) else b"NIL"
                flags = {flag.lower() for flag in syntax.words(attributes)}
                if wire_name and wire_name.upper() != _INBOX and not flags & _UNSELECTABLE:
                    text = _decoded(wire_name)
                    role = folder_role(text, sorted(flags))
                    folders[wire_name] = Folder(wire_name, text, role, bool(flags & _VIEWS))
    unwanted = {name.casefold() for name in skipped}
    wanted = [f for f in folders.values() if f.role in READING_ORDER and f.name.casefold() not in unwanted]
    # Other servers' views may include Junk, which must be met as Junk first. Gmail's never do.
    views_last = not connection.offers(GMAIL)
    return sorted(
        wanted,
        key=lambda f: (f.is_view and views_last, READING_ORDER.index(f.role), f.is_view, f.name != "INBOX"),
    )


def _decoded(wire_name: bytes) -> str:
    """Some servers send UTF-8, or a bare "&", in place of modified UTF-7."""
    try:
        name: str = imap_utf7.decode(wire_name)
        if imap_utf7.encode(name) == wire_name:
            return printable(name)
    except UnicodeError:
        pass
    return printable(wire_name.decode(errors="replace"))
