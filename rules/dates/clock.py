"""Finds the times of day that a text names, as English, German, French and Spanish write them."""

import re
from datetime import time
from typing import NamedTuple

_CLOCK = re.compile(
    r"""(?<![\w.,:/$£€#]) (?: (?P<noon> noon | midday | (?<=à\ )midi | mediodía )
          | (?P<hour>\d\d?) (?: (?P<mark>[:.]|\ ?h\ ?) (?P<minute>[0-5]\d) (?::00)? )?
            (?: \ ? (?P<half> [ap]\.?\ ?m\b\.? | in\ the\ (?:morning|afternoon|evening)
                            | de\ la\ (?:mañana|tarde|noche) | du\ (?:matin|soir) )
              | \ ? (?P<unit> uhr | h(?:rs?|s|eures?|oras)? )\b )? )
        (?! [\w/%] | [.,:]\d | \ ?[€$£] )""",
    re.IGNORECASE | re.VERBOSE,
)
_AT = re.compile(r"(?i)(?:\bat|\bum|\bà|\ba las?|@) ?$")
_UP_TO = re.compile(r"(?i) ?(?:[-–]|to|until|till|bis|à|a|a las|hasta las) ?")
_ZONE = re.compile(
    r" ?\(?(?:UTC|GMT|[ECMP][SD]?T|A[ECW][SD]T|NZ[SD]T|CES?T|MES?Z|BST|IST|Eastern|Pacific|Central)\b"
)
_LATER_HALF = ("afternoon", "evening", "tarde", "noche", "soir")
_EARLIEST_PLAIN_HOUR = 8  # "at 3:30" is seldom meant for the night


class FoundTime(NamedTuple):
    start: int
    end: int
    time: time | None  # None when it could be morning or afternoon, or is on another zone's clock
    until: bool = False  # it follows "to" after another time, as the end of a span does


def find_times(text: str) -> list[FoundTime]:
    found: list[FoundTime] = []
    matches = list(_CLOCK.finditer(text))
    for match, following in zip(matches, [*matches[1:], None], strict=False):
        # In "2-3 pm" and "9 bis 10 Uhr", the end of the span says what its start is.
        end = following if following and _UP_TO.fullmatch(text, match.end(), following.start()) else None
        if _is_time(match, end):
            until = bool(found) and bool(_UP_TO.fullmatch(text, found[-1].end, match.start()))
            foreign = _ZONE.match(text, (end or match).end())
            found.append(FoundTime(*match.span(), None if foreign else _time(match, end), until))
    return found


def _is_time(match: re.Match[str], end: re.Match[str] | None) -> bool:
    if match["noon"]:
        return True
    if int(match["hour"]) > 23:
        return False
    unit = (match["unit"] or "").lower()
    if match["half"] or unit == "uhr" or (match["mark"] or ".") != ".":
        return True
    if end and (end["half"] or end["unit"]) and not _AT.search(end.string, match.end(), end.start()):
        return True
    # "2 h" is as often a duration, and "10.30" a price.
    at = _AT.search(match.string, max(0, match.start() - 7), match.start())
    return bool(at and (unit or match["minute"] or at[0].lower().startswith("a l")))


def _time(match: re.Match[str], end: re.Match[str] | None) -> time | None:
    if match["noon"]:
        return time(12)
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    if hour > 12:
        return time(hour, minute)
    if match["half"]:
        return time(hour % 12 + 12 * _is_later_half(match["half"]), minute)
    if end and end["half"]:
        later = _is_later_half(end["half"]) and hour % 12 <= int(end["hour"]) % 12
        return time(hour % 12 + 12 * later, minute)
    full_day = match["unit"] or match["hour"][0] == "0" or "h" in (match["mark"] or "")
    return time(hour, minute) if full_day or hour >= _EARLIEST_PLAIN_HOUR else None


def _is_later_half(words: str) -> bool:
    return words.lower().startswith("p") or words.lower().endswith(_LATER_HALF)
