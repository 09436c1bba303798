"""What a folder is for, and the order in which folders are read."""

import re
from collections.abc import Iterable

from rules.email.envelope import FolderRole
from rules.plain_text import unaccented

# Sent makes correspondents known before their mail is met. Junk and Trash go last, so that a message
# which is also elsewhere is first seen there. Drafts are never read.
READING_ORDER = (FolderRole.SENT, FolderRole.MAIL, FolderRole.JUNK, FolderRole.TRASH)

_FLAGS = {
    "\\sent": FolderRole.SENT,
    "\\drafts": FolderRole.DRAFTS,
    "\\junk": FolderRole.JUNK,
    "\\spam": FolderRole.JUNK,
    "\\trash": FolderRole.TRASH,
}
_USUAL_NAMES = {
    FolderRole.SENT: "sent, sent items, sent mail, sent messages, gesendet, gesendete elemente, "
    "gesendete objekte, gesendete nachrichten, envoyes, elements envoyes, messages envoyes, "
    "objets envoyes, enviados, elementos enviados, mensajes enviados, correo enviado",
    FolderRole.DRAFTS: "draft, drafts, entwurf, entwurfe, entwuerfe, brouillon, brouillons, borrador, "
    "borradores",
    FolderRole.JUNK: "junk, junk e mail, junk email, junk mail, junkmail, spam, bulk, bulk mail, "
    "spamverdacht, unerwunscht, courrier indesirable, indesirable, indesirables, pourriel, pourriels, "
    "correo no deseado, no deseado",
    FolderRole.TRASH: "trash, bin, deleted, deleted items, deleted messages, papierkorb, geloscht, "
    "geloschte elemente, geloschte objekte, corbeille, elements supprimes, messages supprimes, papelera, "
    "elementos eliminados, eliminados",
}
_ROLES = {name: role for role, names in _USUAL_NAMES.items() for name in names.split(", ")}
_NAMESPACE = re.compile(r"^[./]?(?:(?:inbox|\[gmail\]|\[google mail\]|\[imap\])[./\\])?")


def folder_role(name: str, special_use_flags: Iterable[str | bytes] = ()) -> FolderRole:
    """The server's word for it, else the name's. `name` is the whole decoded path.

    Only a top-level name counts: "Contracts/Drafts" is the operator's own filing, and is read.
    """
    for flag in special_use_flags:
        text = flag.decode("ascii", "replace") if isinstance(flag, bytes) else flag
        if role := _FLAGS.get(text.lower()):
            return role
    bare = unaccented(name.lower())
    top, *below = re.split(r"[./\\]", _NAMESPACE.sub("", bare))
    role = _ROLES.get(" ".join(re.split(r"[\s_-]+", top.strip())), FolderRole.MAIL)
    return FolderRole.MAIL if below and role is FolderRole.DRAFTS else role
