"""Finds the dates in a text: their phrases, the days that those mean, and the evidence between two."""

import re
from collections.abc import Mapping
from datetime import date

from rules.dates.evidence import settled
from rules.dates.found import FoundDate
from rules.dates.grammar import Grammar, Phrase
from rules.dates.readings import Reading, read
from rules.dates.vocabulary import Pack
from rules.records.settings import DateOrder

# Mail in any language carries English dates, from templates, calendars and quoted headers.
_ALWAYS = "en"
_NEARBY = 200  # characters within which "the next day" counts from an earlier date
_APPOSITION = re.compile(r"\s?[,(:–-]?\s?(?:\w{2,3} )?")


class DateReader:
    """`packs` holds each language's parsed dates.toml, by code."""

    def __init__(self, packs: Mapping[str, Pack]) -> None:
        self._packs = packs
        self._grammars: dict[str | None, Grammar] = {}

    def find(
        self, text: str, *, today: date, order: DateOrder | None, language: str | None
    ) -> list[FoundDate]:
        """Every single day that the text names, in text order.

        `today` is the message's own day. Every pack applies when `language` is None or has no pack.
        """
        dates: list[tuple[Phrase, Reading]] = []
        for phrase in self._grammar(language).phrases(text):
            near = dates[-1] if dates and phrase.start - dates[-1][0].end <= _NEARBY else None
            reading = read(phrase, today, near[1].days[0] if near and len(near[1].days) == 1 else None)
            if not reading.days:
                continue
            if near and (both := _as_one(text, *near, phrase, reading)):
                dates[-1] = both
            else:
                dates.append((phrase, reading))
        return [_found(text, phrase, reading) for phrase, reading in settled(dates, order)]

    def _grammar(self, language: str | None) -> Grammar:
        if language in self._grammars:
            return self._grammars[language]
        stated = language if language in self._packs else None
        if stated not in self._grammars:
            codes = [code for code in self._packs if not stated or code in (stated, _ALWAYS)]
            self._grammars[stated] = Grammar({code: self._packs[code] for code in codes}, stated)
        return self._grammars[stated]


def _as_one(
    text: str, left: Phrase, first: Reading, right: Phrase, second: Reading
) -> tuple[Phrase, Reading] | None:
    """Joins two phrases that name one day twice, as in "tomorrow, 31 July"."""
    shared = tuple(day for day in second.days if day in first.days)
    twice = first.relative or second.relative or "holiday" in left.names or "holiday" in right.names
    if not (shared and twice and _APPOSITION.fullmatch(text, left.end, right.start)):
        return None
    phrase = (left if second.relative else right)._replace(start=left.start, end=right.end)
    assumption = 'Read "{}" as one day named twice.' if first.by_order or second.by_order else ""
    return phrase, Reading(shared, first.relative and second.relative, assumption)


def _found(text: str, phrase: Phrase, reading: Reading) -> FoundDate:
    written = text[phrase.start : phrase.end]
    if "(" in written and ")" not in written and text.startswith(")", phrase.end):
        written, phrase = written + ")", phrase._replace(end=phrase.end + 1)
    if len(reading.days) > 1:
        return FoundDate(written, phrase.start, phrase.end, None, reading.days, "", reading.relative)
    assumption = reading.assumption and reading.assumption.format(" ".join(written.split()))
    return FoundDate(written, phrase.start, phrase.end, reading.days[0], (), assumption, reading.relative)
