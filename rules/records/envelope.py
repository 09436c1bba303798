"""What a collector stores about one record of a source, whatever the domain."""

from abc import abstractmethod
from datetime import datetime

from pydantic import Field

from rules.records.base import Instant, Record


class Citation(Record):
    """Enough about a source record for the operator to find it again."""

    source_id: str
    subject: str
    sender: str = Field(alias="from")
    sender_name: str = ""
    received_at: Instant
    sent_at: Instant | None = None
    account: str = ""
    folder: str = ""

    @property
    def dated(self) -> datetime:
        """The record's own date, unless it claims to have been written after it arrived."""
        return min(self.sent_at or self.received_at, self.received_at)


class Envelope(Record):
    """Each domain adds its own `source_locator` and `content`."""

    schema_name: str = Field("source-envelope/v1", alias="schema")
    source_id: str
    provider: str
    account_alias: str
    observed_at: Instant
    source_time: datetime | None  # keeps the writer's own UTC offset: "tomorrow" counts from their day
    content_hash: str
    collection_id: str
    sensitivity: tuple[str, ...] = ("personal",)

    @abstractmethod
    def citation(self) -> Citation: ...

    @abstractmethod
    def quotable(self) -> str:
        """All the text that a claim about this record may quote."""
