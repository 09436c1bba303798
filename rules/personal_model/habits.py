"""Steps that the operator keeps taking in one order, as a skill to propose."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, tzinfo

from rules.personal_model.delta import Entity, words_of
from rules.personal_model.graph import Graph, Mention
from rules.personal_model.identity import YOUR_ID
from rules.personal_model.vocabulary import Feed, Kind, Predicate
from rules.proposals import ProposalKind, Suggestion

KEY = "habit"
_STEPS = 3
_LEAST_DAYS = 4
_LEAST_SHARE = 0.6  # of the sessions that have all three steps, so that chance orders don't count


def habits(graph: Graph, zone: tzinfo) -> Iterator[Suggestion]:
    """The most repeated first. One set of steps is proposed once, in whatever order."""
    days: defaultdict[tuple[Entity, ...], set[date]] = defaultdict(set)
    times, openings = Counter[tuple[Entity, ...]](), []
    for steps in _sessions(graph):
        opened = [each.claim.object for each in steps]
        openings.append(frozenset(opened))
        for start in range(len(opened) - _STEPS + 1):
            run = tuple(opened[start : start + _STEPS])
            days[run].add(steps[0].delta.at.astimezone(zone).date())
            times[run] += 1
    for run in sorted(days, key=lambda run: (-len(days[run]), run)):
        if len(days[run]) < _LEAST_DAYS:
            return
        if times[run] >= _LEAST_SHARE * sum(opened.issuperset(run) for opened in openings):
            yield _suggestion(run, len(days[run]))


def _sessions(graph: Graph) -> Iterable[list[Mention]]:
    steps: defaultdict[str, list[Mention]] = defaultdict(list)
    for each in graph.nodes[YOUR_ID].mentions if YOUR_ID in graph.nodes else ():
        if each.delta.feed is Feed.ACTIVITY and each.claim.predicate in (Predicate.VISITS, Predicate.USES):
            steps[each.delta.window].append(each)
    return steps.values()


def _suggestion(run: tuple[Entity, ...], days: int) -> Suggestion:
    order = ", then ".join(step.name for step in run)
    firsts = (word for step in run for word in words_of(step.name)[:1] if word.isascii())
    steps = (
        f"{number}. {'Go to' if step.kind is Kind.SITE else 'Open'} {step.name}."
        for number, step in enumerate(run, 1)
    )
    name = "-".join(["routine", *firsts])[:40]
    return Suggestion(
        kind=ProposalKind.SKILL,
        title=f'Add the skill "{name}": on {days} days you opened {order}.',
        body="\n".join([f"# {order}", "", *steps, ""]),
        subjects=(name,),
        key=" ".join([KEY, *sorted(step.key for step in run)]),
    )
