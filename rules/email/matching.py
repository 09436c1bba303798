"""Applies the pack's rules to a reading."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from rules.email.concern import concerns_operator
from rules.email.deadline import has_cue, has_deadline
from rules.email.demands import is_small_print
from rules.email.pack import SENTENCE_FACTS, Level, Pattern, Rule
from rules.email.phrases import Span
from rules.email.reading import Reading
from rules.email.sender import is_listed
from rules.email.stance import asserted, is_imperative
from rules.records.finding import Kind

# A rule that has matched this often learns nothing from more.
_ENOUGH = 4
SETTLED_UP = "settled up"  # a fact: its sums show that nothing is owed, whatever their labels
_COSTLY = frozenset({"amount", "imperative", "deadline", "date"})

_Entry = tuple[
    int, Pattern, tuple[int, ...], int
]  # a rule's number, a pattern, what it needs and what bars it


class Matched(NamedTuple):
    rule: Rule
    sentences: tuple[Span, ...] = ()
    unsure: bool = False  # it may not be about the operator, so it asks only for review


class Matcher:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._bits: dict[str, int] = {}
        self._by_trigger: dict[str, list[_Entry]] = {}
        for number, rule in enumerate(rules):
            for pattern in rule.patterns:
                entry = number, pattern, tuple(map(self._mask, pattern.needed)), self._mask(pattern.nowhere)
                for trigger in pattern.triggers:
                    self._by_trigger.setdefault(trigger, []).append(entry)
        self._in_any_sentence = self._mask(SENTENCE_FACTS - {"amount", "question", "deadline"})
        self._question, self._deadline = self._mask(["question"]), self._mask(["deadline"])
        self._by_sender = [n for n, rule in enumerate(rules) if rule.senders and not rule.patterns]

    def match(
        self, reading: Reading, facts: frozenset[str], address: str, stands_alone: Callable[[Matched], bool]
    ) -> list[Matched]:
        """The rules that hold, in the pack's order. One that `stands_alone` ignores earlier words."""
        in_message = facts.union(reading.spans, ["amount"] * bool(reading.all_amounts))
        found: dict[int, dict[Span, bool]] = {
            n: {reading.subject: True} for n in self._by_sender if is_listed(address, self._rules[n].senders)
        }
        for number, pattern, spans in self._candidates(reading, in_message):
            rule = self._rules[number]
            if not rule.senders or is_listed(address, rule.senders):
                _collect(found.setdefault(number, {}), rule, pattern, spans, reading, facts, in_message)
        if not any(found.values()):
            return []
        matches = [
            Matched(
                self._rules[n],
                tuple(sorted(places, key=lambda at: (not places[at], at))),
                not any(places.values()),
            )
            for n, places in sorted(found.items())
            if places
        ]
        if SETTLED_UP in facts:
            matches = [m for m in matches if m.rule.kind is not Kind.BILL or m.rule.level is Level.ACT]
        first_places = {match.rule.id: min(match.sentences) for match in matches}
        return [match for match in matches if not _yields(match, first_places, stands_alone)]

    def _candidates(
        self, reading: Reading, in_message: frozenset[str]
    ) -> Iterator[tuple[int, Pattern, list[Span]]]:
        """The patterns whose every part is somewhere in the message, each with its trigger's places."""
        present = sum(filter(None, map(self._bits.get, in_message)))
        possible = present | self._in_any_sentence
        if "?" in reading.text:
            possible |= self._question
        if has_cue(reading):
            possible |= self._deadline
        for trigger, spans in reading.spans.items():
            for number, pattern, needed, barred in self._by_trigger.get(trigger, ()):
                for group in needed:
                    if not possible & group:
                        break
                else:
                    if not present & barred:
                        yield number, pattern, spans

    def _mask(self, names: Iterable[str]) -> int:
        """A set of names as the bits of a number, since every message is tested against hundreds."""
        return sum({self._bits.setdefault(name, 1 << len(self._bits)) for name in names})


def _yields(match: Matched, places: dict[str, Span], stands_alone: Callable[[Matched], bool]) -> bool:
    rule = match.rule
    earlier = (places[other] <= places[rule.id] for other in rule.yields_to_earlier if other in places)
    return not places.keys().isdisjoint(rule.yields_to) or (any(earlier) and not stands_alone(match))


def _collect(
    places: dict[Span, bool],
    rule: Rule,
    pattern: Pattern,
    spans: list[Span],
    reading: Reading,
    facts: frozenset[str],
    in_message: frozenset[str],
) -> None:
    """Add each sentence in which the pattern holds, with whether it surely concerns the operator."""
    sentence: Span = (0, 0)
    sure = None
    for span in spans:
        if len(places) >= _ENOUGH and any(places.values()):
            return
        if not sentence[0] <= span[0] < sentence[1]:
            sentence = reading.sentence(span[0])
            sure = None if places.get(sentence) else _fits(rule, pattern, reading, sentence, facts)
            # Only "anywhere:date" is still open here, since it costs a reading of the whole text.
            if (
                sure is not None
                and any(map(in_message.isdisjoint, pattern.anywhere))
                and not reading.opening_dates
            ):
                return
        if (
            sure is not None
            and span[1] <= sentence[1]
            and (rule.literal or asserted(reading, span, sentence))
        ):
            places[sentence], sure = sure, None


def _fits(
    rule: Rule, pattern: Pattern, reading: Reading, sentence: Span, facts: frozenset[str]
) -> bool | None:
    """None if the sentence lacks part of the pattern. Dates cost the most to find, so they come last."""
    names = reading.names(sentence)
    if not names.isdisjoint(pattern.not_in_sentence):
        return None
    unmet = []
    for group in pattern.in_sentence:
        if names.isdisjoint(group):
            if _COSTLY.isdisjoint(group):
                return None
            unmet.append(group)
    if (
        unmet
        and "marketing" in facts
        and names.isdisjoint(("you", "request", "due"))
        and not rule.phrases
        and rule.level is not Level.NOTE
    ):
        return None
    for group in unmet:
        if not _holds(group, reading, sentence):
            return None
    if _holds(pattern.not_in_sentence, reading, sentence):
        return None
    own = rule.phrases or rule.senders or rule.level is Level.NOTE
    if not own and "person" not in facts and is_small_print(reading, sentence):
        return None
    concerns = rule.literal or concerns_operator(rule, reading, sentence, facts)
    return concerns and not pattern.loose


def _holds(names: tuple[str, ...], reading: Reading, sentence: Span) -> bool:
    return (
        ("amount" in names and any(amount.value > 0 for amount in reading.amounts(sentence)))
        or ("imperative" in names and is_imperative(reading, sentence))
        or ("deadline" in names and has_deadline(reading, sentence))
        or ("date" in names and bool(reading.dates(sentence)))
    )
