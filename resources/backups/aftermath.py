"""What the first brief after a restore says about it."""

import os
from collections.abc import Iterator

from resources.backups.contents import secret_files
from resources.backups.records import Restoration, restorations
from resources.calendars.subscription import SECRET_PREFIX
from resources.home import Home
from resources.publications import receipts
from rules.plain_text import one_line
from rules.records.base import Notice
from rules.records.run import Run
from rules.records.settings import Settings


def restore_notices(home: Home, settings: Settings, _run: Run) -> Iterator[Notice]:
    """Not an alert, since appending to a restored ledger would make it differ from the one backed up."""
    restoration = restorations(home).last()
    if restoration and restoration.last_publication == last_publication_id(home):
        made = restoration.label.made_at.astimezone(settings.zone)
        yield Notice(
            code="restored",
            text=f"This home was restored from a backup made on {made:%Y-%m-%d} at {made:%H:%M}. Mail since "
            "then is read again. Corrections made since then are lost, so a closed item may come back.",
        )
        yield from missing_secrets(restoration, settings)


def missing_secrets(restoration: Restoration, settings: Settings) -> Iterator[Notice]:
    def notice(text: str) -> Notice:
        return Notice(code="secret_missing", text=text)

    for key, file in secret_files(settings).items():
        if str(file) in restoration.absent and not os.path.lexists(file):
            yield notice(f"Backups hold no secrets, and {key} is missing. Save it in {one_line(str(file))}")
    names = [one_line(name, 40) for name in restoration.label.own_secrets]
    names = [name for name in names if not name.startswith(SECRET_PREFIX)]  # an address can't be renewed
    if tokens := [name for name in names if name.startswith("phone-")]:
        yield notice(f"The phone's tokens were renewed ({', '.join(tokens)}). Run: cos phone setup")
    if "redaction" in names:
        yield notice(
            "The redaction key was renewed, so a hidden account number in new mail will not match the same "
            "one in older mail. You need do nothing."
        )
    if others := [name for name in names if name not in (*tokens, "redaction")]:
        yield notice(f"These keys were renewed: {', '.join(others)}.")


def last_publication_id(home: Home) -> str:
    receipt = receipts(home).last()
    return receipt.publication_id if receipt else ""
