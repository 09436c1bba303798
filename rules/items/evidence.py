"""The findings that are kept for life, because an item rests on them or could."""

from collections.abc import Container
from datetime import datetime

from pydantic import Field

from rules.items.traits import is_reply
from rules.records.base import Instant, Record, Visibility, sha256
from rules.records.finding import Finding, Kind

# No vowels, so that an id spells nothing, and nothing that looks like 0 or 1.
ALPHABET = "23456789bcdfghjkmnpqrstvwxz"


class Evidence(Record):
    """Each piece has an id of its own. An item goes by that of its first piece; the rest are aliases."""

    schema_name: str = Field("evidence/v1", alias="schema")
    item_id: str
    handle: str  # random; a correction by mail must quote it
    sequence: int  # of the brief that first carried it
    recorded_at: Instant
    historical: bool = False  # found by the history job
    finding: Finding

    @property
    def dated(self) -> datetime:
        return self.finding.source_citation.dated

    @property
    def sender(self) -> str:
        return self.finding.source_citation.sender

    @property
    def correspondents(self) -> tuple[str, ...]:
        """Whoever is at the other end."""
        return (
            self.finding.recipients if self.finding.kind is Kind.SENT else (self.sender,) * bool(self.sender)
        )


def worth_keeping(finding: Finding, watched_senders: Container[str]) -> bool:
    if finding.kind is Kind.JUNK:
        return False
    return (
        finding.visibility > Visibility.NOTE
        or finding.payment is not None
        or finding.from_operator
        or bool(finding.series)
        or is_reply(finding)
        or finding.source_citation.sender in watched_senders
    )


def new_id(finding: Finding, taken: Container[str]) -> str:
    """Four characters, or more where those are taken."""
    number, item_id = int(sha256(finding.finding_id), 16), ""
    while len(item_id) < 4 or item_id in taken:
        number, digit = divmod(number, len(ALPHABET))
        item_id += ALPHABET[digit]
    return item_id
