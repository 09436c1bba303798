"""What each call to a model server used."""

from decimal import Decimal
from enum import StrEnum

from pydantic import Field

from rules.records.base import Instant, Record

USAGE_LEDGER = "model-usage"


class CallResult(StrEnum):
    ANSWERED = "answered"
    TRUNCATED = "truncated"
    MALFORMED = "malformed"
    REJECTED = "rejected"  # this one request, as when it overflows the model's context
    REFUSED = "refused"  # any request would be: a wrong key, model name or path, or a redirect
    RATE_LIMITED = "rate_limited"
    SERVER_ERROR = "server_error"
    TIMED_OUT = "timed_out"
    INTERRUPTED = "interrupted"  # the connection or our own process ended first


class Usage(Record):
    """One row for each request that left this process, whatever came of it. So sums need no filter."""

    schema_name: str = Field("model-usage/v1", alias="schema")
    call_id: str
    run_id: str
    at: Instant  # the run's
    source_id: str
    model: str
    tasks: tuple[str, ...]
    result: CallResult
    input_tokens: int
    output_tokens: int
    estimated: bool = False  # the server gave no count, so these are the most that it could have used
    cost: Decimal = Decimal(0)  # at the configured prices
    currency: str = "USD"
    seconds: float = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens
