"""One saved message, read without a data home."""

from datetime import UTC, datetime
from pathlib import Path

from resources.mail.headers import read_headers
from resources.mail.mime import MAX_MESSAGE_BYTES, is_message, parse_message
from resources.mail.normalizer import Normalizer, Origin
from rules.email.envelope import MailEnvelope, MailLocator
from rules.errors import InputError
from rules.records.settings import Settings

_OUTLOOK_SIGNATURE = b"\xd0\xcf\x11\xe0"


def read_eml(path: Path, settings: Settings) -> MailEnvelope:
    """Redacted but not withheld, and addressed to the operator.

    A message with no date of its own counts as received when the file was last written.
    """
    try:
        status = path.stat()
        with path.open("rb") as file:
            data = file.read(MAX_MESSAGE_BYTES)
    except OSError as error:
        raise InputError(
            f"{path} can't be read ({error.strerror}). Give the path of an .eml file.", "unreadable_file"
        ) from None
    raw = parse_message(data)
    if not is_message(raw):
        kind = "is in Outlook's own format" if data.startswith(_OUTLOOK_SIGNATURE) else "has no mail headers"
        raise InputError(
            f"{path} {kind if data.strip() else 'is empty'}. Save the message as an .eml file.", "not_mail"
        )
    origin = Origin("eml", "", "", datetime.fromtimestamp(status.st_mtime, UTC))
    name = path.name.encode(errors="replace").decode()
    return Normalizer(settings, origin).preview(
        raw, read_headers(raw.header, raw.root), MailLocator(mailbox="", file=name)
    )
