"""Whether free text, such as a bank line or a spoken sentence, names the firm or the subject of a finding."""

import re
import tomllib
from functools import cache, lru_cache
from pkgutil import get_data
from typing import NamedTuple

from rules.plain_text import unaccented
from rules.records.finding import Finding

_WORD = re.compile(r"[^\W\d_]+")
_DOCTOR = re.compile(r"\bdra?\b", re.IGNORECASE)
_RELAYED = re.compile(r"\s\(?via\s.*", re.IGNORECASE)  # "Ann Lee via Xero" is paid as Ann Lee
_CUT_SHORT = 4  # letters that must be left of a word which a bank has cut off


class _Words(NamedTuple):
    empty: frozenset[str]
    paying: frozenset[str]
    others: frozenset[str]
    trade: dict[str, str]
    regions: frozenset[str]
    channels: re.Pattern[str]
    short: dict[str, str]
    numbers: frozenset[str]


@cache
def _lists() -> _Words:
    data = tomllib.loads((get_data(__package__, "naming.toml") or b"").decode())
    trade = {word: line.split()[0] for line in data["trades"] for word in line.split()}
    empty, paying, others, regions, numbers = (
        frozenset(data[name].split()) for name in ("empty", "paying", "others", "regions", "numbers")
    )
    channels = re.compile(rf"\b(?:{'|'.join(map(str.strip, data['channels'].split(',')))})\b")
    return _Words(empty | paying, paying, others, trade, regions, channels, data["short"], numbers)


@lru_cache(maxsize=8192)
def words(text: str) -> tuple[str, ...]:
    bare = unaccented(text.casefold())
    short = _lists().short
    return tuple(part for word in _WORD.findall(bare) for part in short.get(word, word).split())


@lru_cache(maxsize=8192)
def subjects(text: str) -> frozenset[str]:
    """What it speaks of. "Power" and "electricity" are one subject."""
    lists = _lists()
    # A dentist is a Dr too, so it suggests that trade, and rules out no other.
    text = _DOCTOR.sub("doctor", text)
    telling = (
        word for word in words(text) if word not in lists.empty and (len(word) > 2 or word in lists.trade)
    )
    return frozenset(lists.trade.get(word, word.removesuffix("s")) for word in telling) - lists.numbers


def trades(text: str) -> set[str]:
    trade = _lists().trade
    return {trade[word] for word in words(text) if word in trade}


def speaks_of_paying(text: str) -> bool:
    return not _lists().paying.isdisjoint(words(text))


def speaks_of_another(text: str) -> bool:
    return not _lists().others.isdisjoint(words(text))


def names_issuer(text: str, finding: Finding) -> bool:
    """By its sender's name or by its domain. Half a name is not enough: many firms share one word."""
    return names_firm(text, finding.source_citation.sender_name, finding.issuer)


@lru_cache(maxsize=16384)
def names_firm(text: str, name: str, issuer: str) -> bool:
    lists, said, name = _lists(), words(text), _RELAYED.sub("", name)
    ours, theirs = trades(name), trades(text)
    if ours.isdisjoint(theirs):
        theirs = trades(lists.channels.sub("", " ".join(said)))
    if ours and theirs and ours.isdisjoint(theirs):
        return False
    label = "" if "@" in issuer else "".join(words(issuer.partition(".")[0]))
    if len(label) > 2 and _tells_apart(label) and _spelt_in(label, said):
        return True
    parts = [word for word in words(name) if word not in lists.empty]
    own = [word for word in parts if _tells_apart(word)]
    if not own and not lists.regions.isdisjoint(parts):
        parts = list(words(name))  # "Service NSW"
    if len(parts) > 1 and _spelt_in("".join(parts), said):
        return True
    # With nothing but its trade beside it, a name like "Harbour" needs that trade, or to be the domain.
    bare = not ours or not ours.isdisjoint(theirs) or label in own
    return bool(own) and bare and all(_spelt_in(word, said) for word in own) and len("".join(own)) > 2


def name_parts(name: str) -> list[str]:
    """The words of a name that could stand for it in a line that has no room for the rest."""
    return [word for word in words(_RELAYED.sub("", name)) if len(word) >= _CUT_SHORT and _tells_apart(word)]


def _tells_apart(word: str) -> bool:
    lists = _lists()
    return not (word in lists.trade or word in lists.empty or word in lists.regions)


def _spelt_in(name: str, said: tuple[str, ...]) -> bool:
    """As one word or run together from several, the last of which may be cut short."""
    for start in range(len(said)):
        joined = ""
        for word in said[start : start + 4]:
            joined += word
            nearly_all = len(joined) >= max(2 * _CUT_SHORT, len(name) - _CUT_SHORT)
            if joined == name or (name.startswith(joined) and nearly_all):
                return True
            if len(name) >= 2 * _CUT_SHORT and joined.startswith(name):
                return True
            if not name.startswith(joined):
                break
    return False
