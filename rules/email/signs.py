"""The named signs that a message shows, for the scorer to weigh. None depends on its language."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from itertools import filterfalse

from rules.dates import FoundDate
from rules.email.deadline import earliest, has_cue, is_deadline, is_near, is_payday, is_promised
from rules.email.pack import Signals
from rules.email.phrases import Span
from rules.email.reading import Reading
from rules.email.stance import asserted, is_imperative

_TIMES = {2: "twice", 3: "thrice", 5: "throughout"}
# Real bills carry list headers and offers in their footers, so no fact that rests on those alone is a sign.
_NO_SIGNS = frozenset({"bulk", "broadcast", "pitch"})
_MARKS = {"!": "exclamation", "?": "question", '"': "quotation", "“": "quotation", "«": "quotation"}
_GREETING_LENGTH, _TERSE = 35, 120  # characters

_Phrase = tuple[str, int]  # a family, and where one of its phrases ends
# A list's family, whether it must be asserted, whether it is an alarm, and its sign as a trimming.
_List = tuple[str, bool, bool, str]


class SignReader:
    def __init__(self, signals: Signals) -> None:
        self._claims = signals.claims
        self._addressing = {"you", "amount", "due_label", *signals.claims}
        trimmings = {name for each in signals.trimmings for name in signals.families.get(each, [each])}
        families = {name: family for family, names in signals.families.items() for name in names}
        claimed = (signals.families[family] for family in signals.claims)
        checked = {*signals.alarms}.union(signals.asserted, *claimed)
        self._counting: dict[str, _List] = {
            name: (
                families.get(name, ""),
                name in checked,
                name in signals.alarms,
                f"{families.get(name, name)} further down" if name in trimmings else "",
            )
            for name in checked.union(trimmings, families, ["action"]).difference(signals.ignored)
        }
        self._not_plain = {*self._counting, *signals.ignored}

    def read(
        self,
        reading: Reading,
        facts: frozenset[str],
        sent_on: date,
        could_matter: Callable[[set[str], Sequence[str]], bool] = lambda *_: True,
    ) -> frozenset[str]:
        """Only the opening counts, as a footer or a section of help says the same in every message.

        Dates cost the most. `could_matter` is asked first, of the signs found and those that dates may add.
        """
        found = {"service sender" if fact == "service" else fact for fact in facts - _NO_SIGNS}
        found.update(self._plain_signs(reading))
        phrases, alarms = self._read_phrases(reading, found)
        phrases.update(_implied(reading))
        if phrases:
            found.update(_counted(reading, phrases), self._pairs(reading, phrases, sent_on))
        if alarms:
            found.update(_alarm(reading, alarms))
        found.update(_layout(reading))
        found.update(_mailing(reading, found), _hawking(found))
        # A story's dates mean nothing.
        if not found.isdisjoint(self._addressing) and could_matter(found, _day_signs(reading)):
            found.update(_days(reading, sent_on))
        return frozenset(found)

    def _plain_signs(self, reading: Reading) -> Iterator[str]:
        """Of the lists that count wherever they stand in the opening."""
        for name in filterfalse(self._not_plain.__contains__, reading.spans):
            if (end := reading.spans[name][0][1]) <= reading.opening_end:
                yield name
                if end <= reading.subject[1]:
                    yield f"{name} in subject"

    def _read_phrases(self, reading: Reading, found: set[str]) -> tuple[set[_Phrase], dict[Span, bool]]:
        """Adds each list's own signs. Returns the families' phrases, and whether each alarm is asserted."""
        phrases: set[_Phrase] = set()
        alarms: dict[Span, bool] = {}
        subject_end, lead_end, has_menu = reading.subject[1], reading.lead_end, "|" in reading.text
        for name in filter(self._counting.__contains__, reading.spans):
            family, is_checked, is_alarm, further_down = self._counting[name]
            for span in reading.spans[name]:
                start, end = span
                if end > reading.opening_end:
                    break
                holds = not is_checked or asserted(reading, span, reading.sentence(start))
                if is_alarm:
                    alarms[span] = holds
                if not holds or (further_down and has_menu and reading.in_menu(start, end)):
                    continue
                if further_down and end > lead_end:
                    found.add(further_down)
                    continue
                found.add(name)
                if end <= subject_end:
                    found.add(f"{name} in subject")
                if family:
                    phrases.add((family, end))
                elif name == "action" and is_imperative(reading, reading.sentence(start)):
                    found.add("imperative")
                    phrases.add(("ask", end))
        return phrases, alarms

    def _pairs(self, reading: Reading, phrases: set[_Phrase], sent_on: date) -> Iterator[str]:
        sentences: defaultdict[Span, set[str]] = defaultdict(set)
        for family, end in phrases:
            if family in self._claims:
                sentences[reading.sentence(end - 1)].add(family)
        for sentence, claims in sentences.items():
            here = claims | reading.names(sentence)
            if any(_is_soon(reading, day, sent_on) for day in reading.dates(sentence)):
                here.add("near date")
            if reading.amounts(sentence):
                here.add("amount")
            for claim in claims:
                yield from (f"{claim} with {other}" for other in self._claims[claim] if other in here)


def _implied(reading: Reading) -> Iterator[_Phrase]:
    """What the shape of a sentence says, whatever its words."""
    for start, end in reading.within("condition", 0, reading.opening_end):
        # "If the form isn't here on Friday" is a threat.
        if reading.says(sentence := reading.sentence(start), "negation") and reading.dates(sentence):
            yield "stake", end
    for amount in reading.amounts((0, reading.lead_end)):
        if reading.before("bargain", amount.start, 0) or reading.after("bargain_after", amount.end, 0):
            yield "selling", amount.end


def _counted(reading: Reading, phrases: set[_Phrase]) -> Iterator[str]:
    lead = reading.sentence(min(reading.subject[1] + 2, len(reading.text)))
    if lead[1] - lead[0] < _GREETING_LENGTH and lead[1] < len(reading.text):
        lead = lead[0], reading.sentence(lead[1])[1]
    counts: dict[str, int] = {}
    for family, end in phrases:
        counts[family] = counts.get(family, 0) + 1
        if end <= lead[1]:
            yield f"{family} in subject" if end <= reading.subject[1] else f"{family} at the start"
    for family, count in counts.items():
        yield family
        if count > 1:
            yield from [f"{family} {word}" for least, word in _TIMES.items() if count >= least]


def _alarm(reading: Reading, alarms: dict[Span, bool]) -> Iterator[str]:
    """Lookalikes mention trouble only to deny it, to suppose it, or to catch the eye."""
    real = [end for (_, end), holds in alarms.items() if holds]
    empty = {end for (_, end), holds in alarms.items() if not holds}
    if empty:
        yield "empty alarm"
    if len(empty) > 1:
        yield "empty alarm twice"
    if empty and not real:
        yield "empty alarm alone"
    if real and max(real) <= reading.subject[1]:
        yield "empty alarm in subject"


def _mailing(reading: Reading, found: set[str]) -> list[str]:
    """A way to unsubscribe counts only where nothing shows that the mail is about the reader's account."""
    if "list_footer" not in reading.spans or "record" in found or {"official", "you"} <= found:
        return []
    holds = {
        "mailshot": not found.isdisjoint(("selling", "pastime")),
        "opt-out": "own_affair" not in found,
        "circular": found.isdisjoint(("own_affair", "greeted")),
    }
    return [sign for sign in holds if holds[sign]]


def _hawking(found: set[str]) -> list[str]:
    """An offer, in mail that is addressed to nobody in particular."""
    return ["hawking"] * ("selling" in found and found.isdisjoint(("individual", "own_affair", "person")))


def _layout(reading: Reading) -> Iterator[str]:
    text, subject_end = reading.text, reading.subject[1]
    lead = text[: reading.lead_end]
    for mark in filter(lead.__contains__, _MARKS):
        yield f"{_MARKS[mark]} in subject" if lead.find(mark) < subject_end else _MARKS[mark]
    if len(text) < _TERSE:
        yield "terse"
    if reading.folded.find("0000", 0, subject_end) >= 0:
        yield "number in subject"
    if any(amount.value > 0 for amount in reading.amounts((0, reading.opening_end))):
        yield "amount"


def _day_signs(reading: Reading) -> tuple[str, ...]:
    return ("near date", "near deadline", "far deadline", "past deadline")[: 4 if has_cue(reading) else 1]


def _days(reading: Reading, sent_on: date) -> Iterator[str]:
    for day in reading.opening_dates:
        if is_payday(reading, day):
            continue
        sentence = reading.sentence(day.start)
        if is_deadline(reading, day) and not (
            is_promised(reading, sentence) or reading.says(sentence, "reward")
        ):
            distance = "near" if is_near(day, sent_on) else "far" if earliest(day) > sent_on else "past"
            yield f"{distance} deadline"
        if _is_soon(reading, day, sent_on):
            yield "near date"


def _is_soon(reading: Reading, day: FoundDate, sent_on: date) -> bool:
    """A bare "today" mostly tells what has happened."""
    return is_near(day, sent_on) and (earliest(day) > sent_on or is_deadline(reading, day))
