"""What a folder on disk is called, and what it is for."""

import re
from pathlib import Path, PurePosixPath

from resources.mail.folder_roles import folder_role
from rules.email.envelope import FolderRole

_CONTAINER_SUFFIX = re.compile(r"(?:\.sbd|\.mbox(?:/mbox)?|\.mbx)(?=/|$)", re.I)


def folder_name(place: str, root: Path) -> str:
    """The name that a mail program would show."""
    if place == ".":
        return "INBOX" if root.is_dir() else legible(root.stem)
    parts = _CONTAINER_SUFFIX.sub("", place).split("/")
    name = "/".join(part[1:].replace(".", "/") if part.startswith(".") else part for part in parts)
    if re.search(r"&[\w+,]*-", name) and name.isascii():
        from imapclient import imap_utf7

        try:
            name = imap_utf7.decode(name.encode())
        except ValueError:
            return name
    return legible(name)


def roles_of(places: set[str], root: Path) -> dict[str, FolderRole]:
    """A path may hold several accounts. Each one's top level is where its inbox is."""
    names = {place: PurePosixPath(folder_name(place, root)) for place in places}
    accounts = {name.parent for name in names.values() if name.name.lower() == "inbox"}
    roles = {}
    for place, name in names.items():
        account = next((parent for parent in name.parents if parent in accounts), PurePosixPath())
        roles[place] = folder_role(str(name.relative_to(account)))
    # What the operator names is read and judged, whatever it is called.
    roles["."] = FolderRole.SENT if folder_role(root.stem) is FolderRole.SENT else FolderRole.MAIL
    return roles


def legible(name: str) -> str:
    """A name on disk need not be valid text."""
    return name.encode(errors="replace").decode()
