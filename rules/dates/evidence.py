"""Chooses between day/month and month/day, by evidence only."""

from datetime import date

from rules.dates.grammar import Phrase
from rules.dates.readings import Reading
from rules.records.settings import DateOrder

_ORDER_NAMES = {"dmy": "day/month", "mdy": "month/day"}


def settled(
    dates: list[tuple[Phrase, Reading]], configured: DateOrder | None
) -> list[tuple[Phrase, Reading]]:
    """The same dates, with each open order settled where something in the text or the settings does so."""
    if not any(reading.by_order for _, reading in dates):
        return dates
    proven = {order for phrase, reading in dates if (order := _own_order(phrase, reading))}
    certain = {reading.days[0] for _, reading in dates if len(reading.days) == 1 and not reading.relative}
    seen = proven.pop() if len(proven) == 1 else None
    return [
        (phrase, _settle(phrase, reading, certain, seen, configured) if reading.by_order else reading)
        for phrase, reading in dates
    ]


def _settle(
    phrase: Phrase, reading: Reading, certain: set[date], seen: DateOrder | None, configured: DateOrder | None
) -> Reading:
    evidence: list[tuple[DateOrder | None, str]] = [
        (_own_order(phrase, reading), "to fit its weekday"),
        (seen, "like another date in the message"),
        (_only([day in certain for day in reading.days]), "as the message also names that day"),
        ("dmy" if phrase.day_first_in else None, f"as dates with dots are in {phrase.day_first_in}"),
        (configured, "as configured"),
    ]
    for order, reason in evidence:
        if order:
            assumption = f'Read "{{}}" as {_ORDER_NAMES[order]}, {reason}.'
            return Reading((reading.days[order == "mdy"],), reading.relative, assumption)
    return reading


def _own_order(phrase: Phrase, reading: Reading) -> DateOrder | None:
    """The order that a date proves by itself: by a part above twelve, or by its weekday."""
    fields = phrase.numbers
    if reading.by_order:
        weekday = None if "unit" in phrase.names else fields.get("weekday")
        return _only([day.isoweekday() == weekday for day in reading.days])
    if "first" not in fields:
        return None
    return _only([fields["first"] > 12, fields["second"] > 12])


def _only(fits: list[bool]) -> DateOrder | None:
    day_first, month_first = fits
    if day_first == month_first:
        return None
    return "dmy" if day_first else "mdy"
