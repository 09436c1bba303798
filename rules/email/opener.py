"""Makes a message ready for the rules: its own words, its languages and its phrases."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import lru_cache, partial
from operator import itemgetter
from typing import NamedTuple

from rules.amounts import dollar_currency
from rules.dates import DateReader
from rules.email.envelope import MailContent
from rules.email.language import LanguageGuesser, Languages
from rules.email.own_words import OwnWords, own_words
from rules.email.pack import Pack
from rules.email.phrases import PhraseFinder, fold
from rules.email.reading import Reading
from rules.records.settings import DateOrder


@dataclass(frozen=True)
class Vocabulary:
    phrases: Mapping[str, Mapping[str, list[str]]]  # by language code, then by list
    common_words: Mapping[str, str]  # by language code
    uncovered: Mapping[str, str]  # the common words of other languages, by name


class OwnText(NamedTuple):
    words: OwnWords
    text: str  # its first line is the subject
    folded: str
    languages: Languages


@dataclass(frozen=True)
class Opened:
    reading: Reading
    words: OwnWords
    languages: Languages
    topics: frozenset[str]  # named by the sender's name or address


class Opener:
    def __init__(
        self, pack: Pack, vocabulary: Vocabulary, dates: DateReader, order: DateOrder | None
    ) -> None:
        self._pack = pack
        self._vocabulary = vocabulary
        self._find_dates = partial(dates.find, order=order)
        self._guesser = LanguageGuesser(vocabulary.common_words, vocabulary.uncovered)
        self._topics = frozenset(pack.senders.topics)
        self._finders: dict[str, PhraseFinder] = {}
        self._topics_of = lru_cache(maxsize=2048)(self._named_topics)

    def own_text(self, content: MailContent) -> OwnText:
        words = own_words(content.subject, content.text)
        # The subject of a reply was written by whoever began the thread.
        text = f"{'' if words.reply and words.body.strip() else words.subject}\n\n{words.body}"
        return OwnText(words, text, fold(text), self._guesser.guess(text))

    def open(self, content: MailContent, sent_on: date, own: OwnText | None = None) -> Opened:
        words, text, folded, languages = own or self.own_text(content)
        covered, unread = languages
        hits = self._finder(covered[0]).find(folded)
        for code in covered[1:]:
            hits = sorted(hits + self._finder(code).find(folded), key=itemgetter(1))
        language = covered[0] if len(covered) == 1 and not unread else None
        read_dates = partial(
            self._find_dates, today=self._written_on(words, sent_on, language), language=language
        )
        dollar = partial(dollar_currency, text, content.sender.rpartition("@")[2])
        topics = self._topics_of(f"{content.sender_name} {content.sender}"[:300], covered[0])
        return Opened(Reading(text, folded, hits, read_dates, dollar), words, languages, topics)

    def _named_topics(self, signature: str, code: str) -> frozenset[str]:
        return self._topics & self._finder(code).names(fold(signature))

    def _written_on(self, words: OwnWords, sent_on: date, language: str | None) -> date:
        """A forwarded bill's "in 14 days" counts from the bill, unless the forwarder names a day too."""
        if not words.first_sent:
            return sent_on
        find = partial(self._find_dates, today=sent_on, language=language)
        if any(day.relative for day in find(words.covering_note)):
            return sent_on
        days = [day for found in find(words.first_sent)[:1] for day in found.candidates or [found.date]]
        return max((day for day in days if day and day <= sent_on), default=sent_on)

    def _finder(self, code: str) -> PhraseFinder:
        """Built on first use: most runs meet one language."""
        if code not in self._finders:
            own = {rule.id: rule.phrases for rule in self._pack.rules if rule.phrases}
            lists = [self._vocabulary.phrases[code], self._pack.phrases, own]
            self._finders[code] = _shared_finder(json.dumps(lists))
        return self._finders[code]


@lru_cache(maxsize=16)
def _shared_finder(lists: str) -> PhraseFinder:
    """Building one takes far longer than judging a message, and a process may make several judges."""
    return PhraseFinder(json.loads(lists))
