"""From the events of a file to what happens between two days."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from rules.calendar.event import Event, Fault, Moment, Occurrence, absolute, day_in
from rules.calendar.recurrence import BadRule, Rule
from rules.errors import InputError

MOST_OCCURRENCES = 200_000
_MOST_IN_A_SERIES = 2000  # unless it is no more than hourly
_MARGIN = timedelta(days=2)  # more than any two zones differ by
_MOST_DAYS_MOVED = 3653
_LONGEST = timedelta(days=366)  # of a recurring event that is found while under way


def occurrences(
    events: Iterable[Event], first: date, last: date, zone: tzinfo
) -> tuple[list[Occurrence], list[Fault]]:
    """All that touch the days from `first` to `last` in `zone`, in order, and the refusals."""
    found: list[Occurrence] = []
    faults = []
    for head, changes in _series(events):
        try:
            instances = list(_instances(head, changes, first, last))
            found += [each for each in instances if _stands(each, first, last, zone)]
        except (BadRule, OverflowError) as error:
            event = head or changes[0]
            why = (
                f"its recurrence rule {error}" if isinstance(error, BadRule) else "its dates are out of range"
            )
            faults.append(Fault(event.line, f"was left out: {why}", event.series))
        if len(found) > MOST_OCCURRENCES:
            raise InputError(f"it has over {MOST_OCCURRENCES:,} occurrences in those days", "too_many")
    return sorted(found, key=lambda each: (_instant(each.start, zone), each.event.title)), faults


def _stands(occurrence: Occurrence, first: date, last: date, zone: tzinfo) -> bool:
    begins, ends = occurrence.days(zone)
    return not occurrence.event.cancelled and begins <= last and ends >= first


def _series(events: Iterable[Event]) -> Iterator[tuple[Event | None, list[Event]]]:
    """Each series' own event, which an invitation to one instance lacks, and its changed instances."""
    heads: defaultdict[str, list[Event]] = defaultdict(list)
    changes: defaultdict[str, dict[Moment, Event]] = defaultdict(dict)
    for event in sorted(events, key=lambda event: event.sequence):
        if event.replaces:
            changes[event.series][absolute(event.replaces)] = event
        else:
            heads[event.series].append(event)
    for series, versions in heads.items():
        # Some feeds give all their events one UID, so only a higher SEQUENCE makes a version replace another.
        newest = (each for each in versions if each.sequence == versions[-1].sequence)
        distinct = list({(absolute(each.start), each.title): each for each in newest}.values())
        main = max(distinct, key=lambda each: each.repeats)
        for each in distinct:
            own = f"{series} {each.start} {each.title}" if len(distinct) > 1 else series
            yield replace(each, series=own), list(changes.pop(series, {}).values()) if each is main else []
    yield from ((None, list(orphans.values())) for orphans in changes.values())


def _instances(head: Event | None, changes: list[Event], first: date, last: date) -> Iterator[Occurrence]:
    if head is None:
        yield from (Occurrence(each, each.start, str(each.replaces)[:10]) for each in changes)
        return
    if head.cancelled:
        return
    if not (head.repeats or changes or head.excluded):
        yield Occurrence(head, head.start)
        return
    named = [(_aligned(each.replaces or each.start, head), each) for each in changes]
    onwards = sorted(((key, each) for key, each in named if each.onwards), key=lambda pair: str(pair[0]))
    reach = _reach(head, onwards)
    starts = _starts(head, first - reach - min(head.length, _LONGEST), last + reach)
    zone = head.start.tzinfo if isinstance(head.start, datetime) else UTC
    on_day = Counter(day_in(start, zone) for start in starts)
    excluded = {_aligned(each, head) for each in head.excluded}

    def slot(start: Moment) -> str:
        """By its day where that will do, so that it survives a change to the time of the whole series."""
        day = day_in(start, zone)
        if not head.repeats and day in on_day:
            return ""
        return str(day if on_day[day] <= 1 else start)

    def is_excluded(start: Moment) -> bool:
        return start in excluded or day_in(start, zone) in excluded

    replaced = {slot(key) for key, _ in named}
    for key, change in named:
        if not is_excluded(key):
            event = replace(change, series=head.series, title=change.title or head.title)
            yield Occurrence(event, change.start, slot(key))
    for start in starts:
        if slot(start) not in replaced and not is_excluded(start):
            earlier = [pair for pair in onwards if _instant(pair[0], zone) < _instant(start, zone)]
            if earlier:
                yield Occurrence(earlier[-1][1], _carried(start, head, *earlier[-1]), slot(start))
            else:
                yield Occurrence(head, start, slot(start))


def _reach(head: Event, onwards: list[tuple[Moment, Event]]) -> timedelta:
    """How far outside the days asked for an instance may lie, and still be moved into them."""
    furthest = max((abs(_shift(head, key, each)) for key, each in onwards), default=timedelta())
    if furthest.days > _MOST_DAYS_MOVED:
        raise BadRule("is moved by over ten years")
    return _MARGIN + furthest


def _starts(head: Event, first: date, last: date) -> set[Moment]:
    starts = {start for rule in head.rules for start in _by_rule(rule, head, first, last)}
    # A series that was cut off before its first day is one that was deleted.
    if not head.rules or any(_is_in_time(absolute(head.start), rule, head) for rule in head.rules):
        starts.add(absolute(head.start))
    for each in head.added:
        if isinstance(head.start, datetime) and not isinstance(each, datetime):
            each = datetime.combine(each, head.start.timetz())
        starts.add(_aligned(each, head))
    return starts - {start for rule in head.excluding_rules for start in _by_rule(rule, head, first, last)}


def _by_rule(rule: Rule, head: Event, first: date, last: date) -> Iterator[Moment]:
    if rule.until and (ends := _wall(rule.until).date()) < last:
        last = ends + _MARGIN
    if last < max(first, _wall(head.start).date()):
        return
    most = max(_MOST_IN_A_SERIES, 25 * (last - first).days)
    for number, wall in enumerate(rule.times(_wall(head.start), first, last)):
        if not _is_in_time(start := _placed(wall, head.start), rule, head):
            return
        if number > most:
            raise BadRule("goes on and on, more often than every hour")
        yield start


def _is_in_time(start: Moment, rule: Rule, head: Event) -> bool:
    until = rule.until
    if until is None:
        return True
    if not isinstance(until, datetime):
        return day_in(start, getattr(head.start, "tzinfo", None)) <= until
    if isinstance(start, datetime):
        return start <= until
    if until.second == 59:  # the end of the last day, where Outlook would give its beginning
        return start < _meant_day(until + timedelta(seconds=1))
    return start <= _meant_day(until)


def _aligned(moment: Moment, head: Event) -> Moment:
    """An instant that names an instance of an all-day series stands for a day."""
    if isinstance(moment, datetime) and not isinstance(head.start, datetime):
        return _meant_day(moment)
    return absolute(moment)


def _meant_day(moment: datetime) -> date:
    """In UTC, it is the writer's midnight, which east of Greenwich falls on the day before."""
    return (moment + timedelta(hours=13) if moment.tzinfo is UTC else moment).date()


def _shift(head: Event, key: Moment, change: Event) -> timedelta:
    return _wall(change.start) - _wall(key, head)


def _carried(start: Moment, head: Event, key: Moment, change: Event) -> Moment:
    """Where a change to "this and all following" puts a later instance."""
    return _placed(_wall(start, head) + _shift(head, key, change), change.start)


def _wall(moment: Moment, head: Event | None = None) -> datetime:
    if not isinstance(moment, datetime):
        return datetime.combine(moment, time())
    if head and isinstance(head.start, datetime):
        moment = moment.astimezone(head.start.tzinfo)
    return moment.replace(tzinfo=None)


def _placed(wall: datetime, like: Moment) -> Moment:
    return absolute(wall.replace(tzinfo=like.tzinfo)) if isinstance(like, datetime) else wall.date()


def _instant(moment: Moment, zone: tzinfo | None) -> datetime:
    return (moment if isinstance(moment, datetime) else datetime.combine(moment, time(), zone)).astimezone(
        UTC
    )
