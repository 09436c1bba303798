"""The days that a memo names: those that mail would give, and those that only speech and notes do."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from rules.dates import DateReader, FoundDate
from rules.records.settings import DateOrder
from rules.voice import phrases as p
from rules.voice.numbers import sums_in

_WEEKEND = p.pattern(
    r"\b(?:(?:(?<=\bby )|(?<=\bat )|(?<=\bon )|(?<=\bover )|(?<=\buntil )|(?P<eve>(?<=\bbefore )))the"
    r"|this(?: coming)?|(?P<next>next)) weekend\b(?!['’]s| after| before| of\b| plans?\b)"
)
_ENDS = r"(?=\W*$|[,;.!] | (?:at|@|-|from|for|with|and|so|or|no|i|morning|afternoon|evening|night)(?!\w)| \d)"
# In mail these need an "on" before them. A note leaves it out.
_WITHOUT_ON = p.pattern(
    r"(?<![\w/.$£€-])(?<!scored )(?<!rated )(?<!size )(?<!got )(?<!\bin )(?<!\bof )"
    rf"(?:(?!(?:1/[2348]|2/3|3/[48])\b(?! at))\d\d?/\d\d?(?:{_ENDS}|(?<=^...)|(?<=^....)|(?<=^.....))"
    r"(?![\d/])"
    rf"|(?<!\bi )(?<!the )(?:mon|tue|wed|thu|(?-i:Sat|Sun)|(?:sat|sun)(?= \d| at \d)){_ENDS}"
    r"|(?:the [\w-]+|\d\d?)(?:st|nd|rd|th)(?= at \w| \d))"
)
# The reader takes "from Tuesday to Thursday" for opening hours, and "Sunday school" for a day.
_NO_DAY = p.pattern(
    rf"(?:(?<=moved )|(?<=changed )|(?<=rescheduled ))from {p.WHEN}(?= to )"
    rf"|\b{p.WEEKDAY}(?= (?:school|papers?|league)\b)"
)
_STUTTER = p.pattern(rf"\b({p.WEEKDAY})(,? \1)\b")
_SATURDAY = 5
_WEEK = timedelta(days=7)


@dataclass(frozen=True)
class DayFinder:
    reader: DateReader
    today: date
    order: DateOrder | None

    def find(self, text: str) -> list[FoundDate]:
        text = _NO_DAY.sub(lambda old: " " * len(old[0]), text)
        text = _STUTTER.sub(lambda twice: twice[1].ljust(len(twice[0])), text)
        for owed in sums_in(text):  # "the third of August, twenty eight quid" is not in 2028
            text = f"{text[: owed.start]}{'.':<{owed.end - owed.start}}{text[owed.end :]}"
        found = self._read(text)
        found += [
            each
            for each in self._without_on(text)
            if not any(each.start < other.end and other.start < each.end for other in found)
        ]
        # "This weekend, on Sunday" names one day.
        if not any(each.date and each.date.weekday() >= _SATURDAY for each in found):
            found += self._weekends(text)
        return sorted(found, key=lambda each: each.start)

    def _read(self, text: str) -> list[FoundDate]:
        return self.reader.find(text, today=self.today, order=self.order, language="en")

    def _without_on(self, text: str) -> Iterator[FoundDate]:
        for bare in _WITHOUT_ON.finditer(text):
            for each in self._read(f"on {bare[0]}"):
                yield each._replace(text=bare[0], start=bare.start(), end=bare.end())

    def _weekends(self, text: str) -> Iterator[FoundDate]:
        saturday = self.today + timedelta(days=_SATURDAY - self.today.weekday())
        for said in _WEEKEND.finditer(text):
            if said["next"] and saturday > self.today:
                yield FoundDate(said[0], *said.span(), None, (saturday, saturday + _WEEK), relative=True)
                continue
            day = saturday + _WEEK if said["next"] else max(saturday, self.today)
            if said["eve"] is not None:
                day = saturday - timedelta(days=1) + _WEEK * (saturday <= self.today)
            name = {4: "Friday", 5: "Saturday", 6: "Sunday"}[day.weekday()]
            words = f"before {said[0]}" if said["eve"] is not None else said[0]
            yield FoundDate(said[0], *said.span(), day, (), f'"{words}" is taken as {name}.', relative=True)
