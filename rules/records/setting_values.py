"""The kinds of value that a setting takes. Each accepts what people type, or says what it expected."""

import re
from decimal import Decimal
from typing import Annotated
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError("it is not an IANA time zone such as Australia/Sydney") from None
    return name


def _address(text: str) -> str:
    local, _, domain = text.strip().lower().partition("@")
    if not local or not domain or "@" in domain or any(mark in local + domain for mark in " <>,;"):
        raise ValueError("it is not an address such as you@example.org")
    return f"{local}@{domain}"


def _domain(text: str) -> str:
    name = text.strip().lower().lstrip("*@.")
    if "." not in name or any(mark in name for mark in " @/,;:"):
        raise ValueError("it is not a domain such as example.org")
    return name


def _web_address(text: str) -> str:
    address = text.strip().rstrip("/")
    if address and not re.fullmatch(r"https?://([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?(/[\w.~-]+)*", address):
        raise ValueError("it is not an address such as https://home.example.ts.net")
    return address


def _model_address(text: str) -> str:
    try:
        address = _web_address(text).removesuffix("/chat/completions")
        parts = urlsplit(address)
        usable = not address or (parts.port != 0 and (parts.hostname or "").encode("idna"))
    except ValueError:
        usable = False
    if not usable:
        raise ValueError("it is not an address such as http://127.0.0.1:11434/v1")
    return address if parts.path or not address else f"{address}/v1"


def _quiet_hours(text: str) -> str:
    if text.strip().lower() in ("", "off", "none"):
        return ""
    time = r"\s*([01]?\d|2[0-3]):([0-5]\d)\s*"
    if not (span := re.fullmatch(f"{time}[-–]{time}", text)):
        raise ValueError('it is neither a span such as 22:00-07:00 nor "off"')
    return "{:0>2}:{}-{:0>2}:{}".format(*span.groups())


def _clock_time(value: object) -> str:
    """It may come as one of TOML's own times, or with no leading zero."""
    if not (time := re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::00)?", str(value).strip())):
        raise ValueError('it is not a time on the 24-hour clock, such as "17:30"')
    return "{:0>2}:{}".format(*time.groups())


Address = Annotated[str, AfterValidator(_address)]
DomainName = Annotated[str, AfterValidator(_domain)]
SOURCE_NAME = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$"
SourceName = Annotated[str, StringConstraints(pattern=SOURCE_NAME)]
Money = Annotated[Decimal, Field(ge=0, le=1_000_000)]
ClockTime = Annotated[str, BeforeValidator(_clock_time)]
TimeZone = Annotated[str, AfterValidator(_known_zone)]
WebAddress = Annotated[str, AfterValidator(_web_address)]
ModelAddress = Annotated[str, AfterValidator(_model_address)]
QuietHours = Annotated[str, AfterValidator(_quiet_hours)]
