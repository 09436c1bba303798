"""All calendars as one list: each event once, what overlaps, and a day's lines for the brief."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta, tzinfo

from rules.calendar.snapshot import Entry
from rules.day_wording import with_weekday
from rules.plain_text import counted, one_line

_MOST_LINES = 6
_A_STAY = timedelta(hours=12)  # anything longer is a trip or a fair, within which other things happen


def each_once(entries: Iterable[Entry]) -> list[Entry]:
    """In order of time. One event in two calendars has one id, or one start and much the same title."""
    kept: dict[str, Entry] = {}
    starting: defaultdict[date, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.id not in kept and not any(is_same(entry, other) for other in starting[entry.when]):
            kept[entry.id] = entry
            starting[entry.when].append(entry)
    return sorted(kept.values(), key=lambda each: (each.day, str(each.starts or ""), each.title))


def is_same(one: Entry, other: Entry) -> bool:
    if one.when != other.when or (one.work, one.task, one.declined) != (
        other.work,
        other.task,
        other.declined,
    ):
        return False
    if one.work or one.title == other.title:
        return not one.work or one.ends == other.ends
    ours, theirs = (set(re.findall(r"\w+", each.title.casefold())) for each in (one, other))
    return one.file != other.file and bool(ours and theirs) and (ours <= theirs or theirs <= ours)


def clashes(entries: Sequence[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """`entries` are in order. Two series are reported for their first clash, and work's own are work's."""
    spans = [
        (each, each.starts, each.ends)
        for each in entries
        if each.starts and each.ends and not (each.free or each.declined)
        if timedelta() < each.ends - each.starts <= _A_STAY
    ]
    met = set()
    for place, (one, _, ends) in enumerate(spans):
        for other, starts, _ in spans[place + 1 :]:
            if starts >= ends:
                break
            pair = frozenset("work" if each.work else each.series for each in (one, other))
            if len(pair) == 2 and pair not in met:
                met.add(pair)
                yield one, other


def lines_for(day: date, entries: Sequence[Entry], zone: tzinfo) -> tuple[str, ...]:
    """What lasts for weeks is named on its first and last days only."""
    shown = [
        each
        for each in entries
        if each.day <= day <= each.last_day and not (each.declined or each.task)
        if day in (each.day, each.last_day) or (each.last_day - each.day).days <= 7
    ]
    lines = [_line(each, day, zone) for each in shown if not each.work]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [f"and {len(lines) - _MOST_LINES + 1} more"]
    if work := [each for each in shown if each.work]:
        clock = next((each.clock(zone) for each in work if each.starts and each.day == day), None)
        lines.append(counted(len(work), "work event") + (f", from {clock:%H:%M}" if clock else ""))
    return tuple(lines)


def day_and_time(entry: Entry, zone: tzinfo) -> str:
    clock = entry.clock(zone)
    return with_weekday(entry.day) + (f" {clock:%H:%M}" if clock else "")


def hours(entry: Entry, zone: tzinfo) -> str:
    return "–".join(
        dict.fromkeys(f"{each.astimezone(zone):%H:%M}" for each in (entry.starts, entry.ends) if each)
    )


def _line(entry: Entry, day: date, zone: tzinfo) -> str:
    what = one_line(entry.title, 60)
    if entry.location and "[" not in entry.location:
        what += f" ({one_line(entry.location, 40)})"
    if entry.starts and day == entry.day:
        return f"{entry.starts.astimezone(zone):%H:%M} {what}"
    if entry.ends and day == entry.last_day:
        return f"Until {entry.ends.astimezone(zone):%H:%M}: {what}"
    return f"All day: {what}" + f", until {with_weekday(entry.last_day)}" * (entry.last_day > day)
