"""Whether a message supports what a model said of it. In doubt it does not: the rules' own line remains."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from rules.amounts import FoundAmount, find_amounts
from rules.dates import DateReader, FoundDate
from rules.email.redaction import first_secret
from rules.enrichment.claim_words import ClaimWords, folded_words, phrases_in, words_of
from rules.enrichment.labels import MEANINGS
from rules.enrichment.model_input import ADDRESS, ModelInput
from rules.plain_text import printable
from rules.records.candidate import Addition, Fault, Feature
from rules.records.settings import DateOrder

_LONGEST_CLAIM = 300
_LONGEST_DRAFT = 1500
_NUMBER = re.compile(r"\d+(?:[.,:/-]\d+)*")
_SENTENCE_START = re.compile(r"(?<=[.!?:])\s+|\n|\[")
_ADDRESSING = re.compile(
    r"^\W*(?:to|cc|bcc|from|sender|subject|reply-to|in-reply-to|references|resent-\w+)\W{0,3}:"
    r"|\b(?:mailto|sms|tel|https?):\S|://|\bwww\.",
    re.IGNORECASE | re.MULTILINE,
)
_HOST = re.compile(r"\b[^\W\d_][\w-]+(?:\.[^\W\d_]{2,})+")


def whole_sentences(quote: str, shown: ModelInput) -> str | None:
    """The sentences that the quote lies in, so that it can't leave out a "not". None if it is not there."""
    wanted = " ".join(quote.split())
    if wanted in shown.sentences:
        return wanted
    start = " ".join(shown.sentences).find(wanted)
    if start < 0 or not any(map(str.isalnum, wanted)):
        return None
    touched, at = [], 0
    for sentence in shown.sentences:
        if at < start + len(wanted) and start < at + len(sentence):
            touched.append(sentence)
        at += len(sentence) + 1
    return " ".join(touched)


@dataclass(frozen=True)
class ClaimChecker:
    words: ClaimWords
    dates: DateReader
    order: DateOrder | None

    def fault(self, addition: Addition, shown: ModelInput) -> Fault | None:
        quote = whole_sentences(addition.quote, shown)
        if quote is None:
            return Fault.QUOTE
        if addition.task is Feature.LABELS:
            return self._label_fault(addition.text, quote)
        if addition.task is Feature.SUMMARIES:
            return next(self._claim_faults(addition.text, quote, shown), None)
        return next(self._draft_faults(addition, shown), None)

    def last_day(self, quote: str, shown: ModelInput) -> date | None:
        """The latest day still to come that a quote names. We read it, so that a model can't invent one."""
        days = [day for found in self._dates(quote, shown) for day in _days(found)]
        return max((day for day in days if day >= shown.sent_on), default=None)

    def _label_fault(self, label: str, quote: str) -> Fault | None:
        if label not in MEANINGS:
            return Fault.FORM
        return Fault.NEGATION if phrases_in(quote, self.words.dismissals) else None

    def _claim_faults(self, claim: str, quote: str, shown: ModelInput) -> Iterator[Fault]:
        yield from self._text_faults(claim, quote, shown, _LONGEST_CLAIM)
        said, unsaid = self.words.polarities(claim)
        affirmed, denied = self.words.polarities(quote)
        if (
            self.words.is_negative(claim) != self.words.is_negative(quote)
            or said & denied
            or unsaid & affirmed
        ):
            yield Fault.NEGATION
        if not self.words.is_drawn_from(claim, f"{quote}\n{shown.sender}"):
            yield Fault.UNRELATED

    def _draft_faults(self, addition: Addition, shown: ModelInput) -> Iterator[Fault]:
        """A reply may say no, so only its facts are held to their quotes' negations."""
        if addition.draft is None:
            yield Fault.FORM
            return
        for prose in (addition.text, addition.draft.purpose, *addition.draft.questions):
            yield from self._text_faults(prose, "\n".join(shown.sentences), shown, _LONGEST_DRAFT)
        for fact in addition.draft.facts:
            quote = whole_sentences(fact.quote, shown)
            yield from self._claim_faults(fact.text, quote, shown) if quote else [Fault.QUOTE]

    def _text_faults(self, text: str, source: str, shown: ModelInput, longest: int) -> Iterator[Fault]:
        if len(text) > longest or text != printable(text) or not any(map(str.isalnum, text)):
            yield Fault.FORM
        text, source = unicodedata.normalize("NFKC", text), unicodedata.normalize("NFKC", source)
        known = f"{source}\n{shown.sender}\n{shown.subject}"
        hosts = set(_HOST.findall(text.casefold())) - set(_HOST.findall(known.casefold()))
        if hosts or ADDRESS.search(text) or _ADDRESSING.search(text):
            yield Fault.ADDRESSING
        if first_secret(text):
            yield Fault.SECRET
        dates, given_dates = self._dates(text, shown), self._dates(source, shown)
        if not all(self._is_given_date(each, given_dates, shown) for each in dates):
            yield Fault.DATE
        amounts, given_amounts = find_amounts(text), find_amounts(source)
        if not all(_is_given_amount(each, given_amounts) for each in amounts):
            yield Fault.AMOUNT
        rest = _without(text, [*dates, *amounts])
        if self._figures(rest) - self._figures(source):
            yield Fault.NUMBER
        if set(self._names(rest)) - set(folded_words(known)):
            yield Fault.NAME
        if phrases_in(text, self.words.reassurances) - phrases_in(source, self.words.reassurances):
            yield Fault.REASSURANCE

    def _dates(self, text: str, shown: ModelInput) -> list[FoundDate]:
        return self.dates.find(text, today=shown.sent_on, order=self.order, language=None)

    def _is_given_date(self, claimed: FoundDate, given: Sequence[FoundDate], shown: ModelInput) -> bool:
        same = [each for each in given if _days(each) == _days(claimed)]
        added = self.words.measures.intersection(folded_words(claimed.text)).difference(
            *(folded_words(each.text) for each in same)
        )
        # "Tomorrow" in place of a date would be wrong by the next brief.
        if not same or (added and claimed.relative):
            return False
        # The reader lets a date win over the weekday beside it, so an added weekday is read by itself.
        named = {day.weekday() for word in added for each in self._dates(word, shown) for day in _days(each)}
        return named <= {day.weekday() for day in _days(claimed)}

    def _figures(self, text: str) -> set[str]:
        return {*_NUMBER.findall(text), *self.words.measures.intersection(folded_words(text))}

    def _names(self, text: str) -> Iterator[str]:
        """Words that may be names: any that is not in lower case, but for a sentence's usual openers."""
        for sentence in _SENTENCE_START.split(text):
            for place, word in enumerate(words_of(sentence)):
                folded = word.casefold()
                opens = place == 0 and (folded in self.words.openers or folded in self.words.negations)
                if not (word.islower() or opens or folded in self.words.fillers):
                    yield folded


def _days(found: FoundDate) -> frozenset[date]:
    return frozenset([found.date] if found.date else found.candidates)


def _is_given_amount(claimed: FoundAmount, given: Iterable[FoundAmount]) -> bool:
    return any((each.value, each.currency) == (claimed.value, claimed.currency) for each in given)


def _without(text: str, spans: Iterable[FoundDate | FoundAmount]) -> str:
    for span in spans:
        text = text[: span.start] + " " * (span.end - span.start) + text[span.end :]
    return text
