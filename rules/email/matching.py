"""Applies the pack's rules to a reading."""

from collections.abc import Sequence
from typing import NamedTuple

from rules.email.concern import concerns_operator
from rules.email.deadline import has_deadline
from rules.email.pack import SENTENCE_FACTS, Pattern, Rule
from rules.email.phrases import Span
from rules.email.reading import Reading
from rules.email.sender import is_listed
from rules.email.stance import asserted, is_imperative

# A rule that has matched this often learns nothing from more.
_ENOUGH = 4


class Matched(NamedTuple):
    rule: Rule
    sentences: tuple[Span, ...] = ()
    unsure: bool = False  # it may not be about the operator, so it asks only for review


class Matcher:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._by_trigger: dict[str, list[tuple[int, Pattern]]] = {}
        for number, rule in enumerate(rules):
            for pattern in rule.patterns:
                for trigger in pattern.triggers:
                    self._by_trigger.setdefault(trigger, []).append((number, pattern))
        self._by_sender = [n for n, rule in enumerate(rules) if rule.senders and not rule.patterns]

    def match(self, reading: Reading, facts: frozenset[str], address: str) -> list[Matched]:
        """The rules that hold, in the pack's order."""
        present = facts | SENTENCE_FACTS | reading.spans.keys()
        found: dict[int, dict[Span, bool]] = {
            n: {reading.subject: True} for n in self._by_sender if is_listed(address, self._rules[n].senders)
        }
        for trigger, spans in reading.spans.items():
            for number, pattern in self._by_trigger.get(trigger, ()):
                rule = self._rules[number]
                if _possible(pattern, present, reading, facts) and (
                    not rule.senders or is_listed(address, rule.senders)
                ):
                    _collect(found.setdefault(number, {}), rule, pattern, spans, reading, facts)
        matches = [
            Matched(
                self._rules[number],
                tuple(sorted(places, key=lambda at: (not places[at], at))),
                not any(places.values()),
            )
            for number, places in sorted(found.items())
            if places
        ]
        places = {match.rule.id: min(match.sentences) for match in matches}
        return [match for match in matches if not _yields(match.rule, places)]


def _yields(rule: Rule, places: dict[str, Span]) -> bool:
    earlier = (places[other] <= places[rule.id] for other in rule.yields_to_earlier if other in places)
    return not places.keys().isdisjoint(rule.yields_to) or any(earlier)


def _possible(pattern: Pattern, present: frozenset[str], reading: Reading, facts: frozenset[str]) -> bool:
    for names in pattern.in_sentence:
        if present.isdisjoint(names):
            return False
    for names in pattern.anywhere:
        if present.isdisjoint(names) or not _in_message(names, reading, facts):
            return False
    return not _in_message(pattern.nowhere, reading, facts)


def _in_message(names: tuple[str, ...], reading: Reading, facts: frozenset[str]) -> bool:
    for name in names:
        if name in facts or any(not reading.hidden(span) for span in reading.spans.get(name, ())):
            return True
    return ("amount" in names and bool(reading.all_amounts)) or ("date" in names and bool(reading.all_dates))


def _collect(
    places: dict[Span, bool],
    rule: Rule,
    pattern: Pattern,
    spans: list[Span],
    reading: Reading,
    facts: frozenset[str],
) -> None:
    """Add each sentence in which the pattern holds, with whether it surely concerns the operator."""
    sentence, fits = (0, 0), False
    for span in spans:
        if not sentence[0] <= span[0] < sentence[1]:
            sentence = reading.sentence(span[0])
            fits = all(_holds(names, reading, sentence) for names in pattern.in_sentence)
            fits = fits and not _holds(pattern.not_in_sentence, reading, sentence)
        if not fits or places.get(sentence) or span[1] > sentence[1] or reading.hidden(span):
            continue
        if rule.literal:
            places[sentence] = True
        elif (sure := concerns_operator(rule, reading, sentence, facts)) is not None and asserted(
            reading, span, sentence
        ):
            places[sentence] = sure
        if len(places) >= _ENOUGH and any(places.values()):
            return


def _holds(names: tuple[str, ...], reading: Reading, sentence: Span) -> bool:
    return (
        reading.has(names, *sentence)
        or ("subject" in names and sentence[0] < reading.subject[1])
        or ("question" in names and reading.asks(sentence))
        or ("amount" in names and any(amount.value > 0 for amount in reading.amounts(sentence)))
        or ("imperative" in names and is_imperative(reading, sentence))
        or ("date" in names and bool(reading.dates(sentence)))
        or ("deadline" in names and has_deadline(reading, sentence))
    )
