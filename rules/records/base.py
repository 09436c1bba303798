"""What every record shares."""

import hashlib
from datetime import UTC
from enum import StrEnum
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict

Instant = Annotated[AwareDatetime, AfterValidator(lambda moment: moment.astimezone(UTC))]


class Record(BaseModel):
    """Frozen, and silent about its input when invalid, since that input may be mail."""

    model_config = ConfigDict(
        frozen=True,
        validate_by_name=True,
        serialize_by_alias=True,
        hide_input_in_errors=True,
        defer_build=True,
    )


class Visibility(StrEnum):
    """Ordered note < review < act, so a floor is `max` and a cap is `min`."""

    NOTE = "note"
    REVIEW = "review"
    ACT = "act"

    def __lt__(self, other: str) -> bool:
        return _RANK[self] < _RANK[other]

    def __le__(self, other: str) -> bool:
        return _RANK[self] <= _RANK[other]

    def __gt__(self, other: str) -> bool:
        return _RANK[self] > _RANK[other]

    def __ge__(self, other: str) -> bool:
        return _RANK[self] >= _RANK[other]


_RANK: dict[str, int] = {level: rank for rank, level in enumerate(Visibility)}


class Notice(Record):
    """A warning or a question in a brief. The code is for programs, the text for the operator."""

    code: str
    text: str


def line_of(record: Record) -> bytes:
    """The record as a line of a JSON Lines file."""
    return record.__pydantic_serializer__.to_json(record) + b"\n"


def sha256(data: bytes | str) -> str:
    return hashlib.sha256(data.encode(errors="replace") if isinstance(data, str) else data).hexdigest()
