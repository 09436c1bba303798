"""One obligation, heard of in mail, a memo, a fact and the calendar. In doubt, each stays an item."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from rules.horizons import DEADLINE_KINDS
from rules.items.corrections import came_after
from rules.items.matter import Matter
from rules.items.naming import names_issuer, speaks_of_another, speaks_of_paying, subjects, trades, words
from rules.items.traits import is_owed
from rules.records.finding import Finding, Kind

CALENDAR_EVENT = "calendar_event"
MAIL = "email"
# Where the operator speaks of an obligation, the more exact first. Only these join another source's matter.
OWN_WORDS = ("memory", "admin", "voice", "calendar")
# Under half a month, so that next month's bill is never taken for this one on another day.
_SLIP = timedelta(days=14)
_FRESH = timedelta(days=30)
# Matters are compared by the month, from two slips before a day to two after. None further apart ever meet.
REACH = 2 * _SLIP + timedelta(days=31)


def merge(matters: Sequence[Matter], events: Iterable[Matter]) -> list[Matter]:
    """`events` are the calendar's, which are no items by themselves."""
    own = {name: [each for each in matters if _origin(each) == name] for name in OWN_WORDS}
    events = list(events)
    if not (events or any(own.values())):
        return list(matters)
    hosts, joined = _Hosts(each for each in matters if _origin(each) == MAIL), set()
    for echoes in own.values():
        alone = [echo for echo in echoes if not hosts.take(echo)]
        joined |= set(echoes) - set(alone)
        hosts.add(each for each in alone if not each.withdrawn)
    hosts.take_events(events)
    return [matter for matter in matters if matter not in joined]


def is_event(matter: Matter) -> bool:
    return matter.first.finding.rule_id == CALENDAR_EVENT and bool(matter.first.finding.series)


def seeks_a_host(matter: Matter) -> bool:
    return is_event(matter) or _origin(matter) in OWN_WORDS


def days_compared(matter: Matter) -> set[date]:
    return set(filter(None, (matter.day, matter.last.dated.date(), matter.dating.happens_on)))


def could_join(host: Matter, echo: Matter) -> bool:
    """True of every pair that `merge` could join, whatever day the host has heard from others by then."""
    if is_event(host) or not seeks_a_host(echo):
        return False
    if is_event(echo):
        return could_be_its_event(echo.dating, host.dating)
    return _same_sort(host, echo) and _score(host, echo, same_day=echo.day is not None, dated=True) > 0


def could_be_its_event(event: Finding, finding: Finding) -> bool:
    day = finding.happens_on or finding.deadline
    if not (day and event.happens_on and abs(day - event.happens_on) <= _SLIP):
        return False
    if finding.kind in DEADLINE_KINDS and day != event.happens_on:
        return False  # time set aside for a task says nothing of when it is due
    if is_owed(finding) and not (speaks_of_paying(event.title) or _says_no_more(event, finding)):
        return False  # a meeting with the issuer is not its bill
    same_start = day == event.happens_on and finding.starts is not None and finding.starts == event.starts
    return same_start or _shared(event, finding) > 0


class _Hosts:
    """Filed by month, so that a memo is compared with a few matters and not with every one."""

    def __init__(self, matters: Iterable[Matter]) -> None:
        self._by_month: defaultdict[tuple[int, int], dict[Matter, None]] = defaultdict(dict)
        self.add(matters)

    def add(self, matters: Iterable[Matter]) -> None:
        for matter in matters:
            if not (matter.last.finding.capped or matter.last.finding.inferred):
                for day in filter(None, (matter.day, matter.last.dated.date())):
                    self._by_month[day.year, day.month][matter] = None

    def take(self, echo: Matter) -> bool:
        scored = [(score, host) for host in self._near(echo) if (score := _likeness(host, echo))]
        best = [host for score, host in scored if score == max(score for score, _ in scored)]
        if len(best) == 1:
            best[0].hear(echo)
        return len(best) == 1

    def take_events(self, events: Sequence[Matter]) -> None:
        fitting: defaultdict[Matter, list[Matter]] = defaultdict(list)
        for event in events:
            for host in self._near(event):
                told = [host, *host.echoes]
                if host.day and not any(_origin(each) == _origin(event) for each in told):
                    dated = (each.dating for each in told if each.day)
                    fitting[host] += [event] * any(could_be_its_event(event.dating, each) for each in dated)
        for host, found in fitting.items():
            same_day = [event for event in found if event.day == host.day]
            same_start = [event for event in same_day if event.dating.starts == host.dating.starts]
            # Of a weekly event, no other day is this appointment's.
            if chosen := same_start or same_day or found * (len(found) == 1):
                host.hear(chosen[0])

    def _near(self, echo: Matter) -> list[Matter]:
        days = filter(None, (echo.day, echo.last.dated.date()))
        around = [day + step * _SLIP for day in days for step in (-2, -1, 0, 1, 2) if 1 < day.year < 9999]
        return list(
            dict.fromkeys(host for day in around for host in self._by_month.get((day.year, day.month), ()))
        )


def _origin(matter: Matter) -> str:
    return matter.first.finding.domain


def _likeness(host: Matter, echo: Matter) -> int:
    """Nought unless they are one obligation. Of several such, only a clear best is joined."""
    if not (_same_sort(host, echo) and _same_season(host, echo)):
        return 0
    same_day = host.day is not None and host.day == echo.day
    if _one_was_over(host, echo) and not (same_day and host.is_owed):
        return 0
    score = _score(host, echo, same_day=same_day, dated=bool(host.day))
    if score or not same_day or echo.amount not in (None, host.amount):
        return score
    # "Pay the plumber" may fit only what a memo called the bill.
    heard = (each for each in host.echoes if not each.withdrawn and _same_sort(each, echo))
    return int(any(_score(each, echo, same_day=True, dated=True) for each in heard))


def _score(host: Matter, echo: Matter, *, same_day: bool, dated: bool) -> int:
    said = echo.last.finding
    if speaks_of_another(_text(said)):
        return 0
    if host.amount is not None and echo.amount is not None and host.amount != echo.amount:
        return 0
    same_sum = host.amount is not None and host.amount == echo.amount
    named = any(names_issuer(_text(said), finding) for finding in host.findings)
    shared = max(_shared(said, finding) for finding in host.findings)
    # One word in common is chance, unless it is nearly all that was said, or a figure agrees too.
    all_it_says = shared > 0 and 2 * shared >= len(subjects(said.title)) and (host.is_owed or dated)
    same_start = same_day and said.starts is not None and said.starts == host.dating.starts
    sure = (named and (host.is_owed or same_day)) or (same_sum and same_day) or same_start
    if not (sure or all_it_says or (shared and same_sum) or (shared > 1 and same_day)):
        return 0
    return 4 * same_sum + 3 * same_day + 2 * named + 1


def _same_sort(host: Matter, echo: Matter) -> bool:
    """Paying a bill closes all that was joined to it, so "ring them about the meter" stays apart."""
    if host.is_owed:
        said = echo.last.finding
        falls_due = "due" in words(said.title) and any(_says_no_more(said, each) for each in host.findings)
        return echo.kind in DEADLINE_KINDS and (echo.is_owed or falls_due or speaks_of_paying(_text(said)))
    if host.kind in DEADLINE_KINDS:
        return echo.kind in DEADLINE_KINDS and not echo.is_owed
    return host.kind is echo.kind is Kind.APPOINTMENT


def _same_season(host: Matter, echo: Matter) -> bool:
    if host.day and echo.day:
        return abs(host.day - echo.day) <= _SLIP
    ends = max(host.day or date.min, host.last.dated.date())
    return host.first.dated - _SLIP <= echo.last.dated and echo.last.dated.date() - ends <= _FRESH


def _one_was_over(host: Matter, echo: Matter) -> bool:
    """What is said after a matter has ended is about the next one."""
    paid = host.closed_by is not None and host.closed_by.dated < echo.first.dated
    ended = [(host.done, echo.first), (echo.done, host.first)]
    return paid or any(done and came_after(news, done) for done, news in ended)


def _text(finding: Finding) -> str:
    if finding.domain != MAIL:
        return finding.title
    cited = finding.source_citation
    return " ".join([cited.sender_name, cited.subject, *(each.sentence for each in finding.matched_evidence)])


def _says_no_more(said: Finding, bill: Finding) -> bool:
    """True of "Council rates due", and not of "Meter reading due"."""
    return subjects(said.title) <= subjects(_text(bill))


def _shared(one: Finding, other: Finding) -> int:
    ours, theirs = _text(one), _text(other)
    if (kinds := trades(ours)) and (others := trades(theirs)) and kinds.isdisjoint(others):
        return 0
    return len(subjects(ours) & subjects(theirs))
