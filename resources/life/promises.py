"""The promise rules, with the packaged word lists."""

from collections.abc import Iterable
from datetime import date
from functools import cache
from typing import TYPE_CHECKING

from rules.email.envelope import FolderRole, MailEnvelope
from rules.records.finding import Finding
from rules.records.settings import Settings

if TYPE_CHECKING:
    from rules.relationships.promises import PromiseReader


def promises_in(envelope: MailEnvelope, settings: Settings, today: date) -> Iterable[Finding]:
    """The email domain's `further_findings`."""
    if envelope.source_locator.role is not FolderRole.SENT:
        return ()
    return _reader().findings(envelope, settings, today)


@cache
def _reader() -> "PromiseReader":
    from resources.language_packs import date_reader, language_packs
    from rules.relationships.promises import PromiseReader

    return PromiseReader(language_packs("promises"), date_reader())
