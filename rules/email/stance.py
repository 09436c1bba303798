"""Whether a sentence asserts a phrase, or only denies it, supposes it or mentions it in passing."""

import re

from rules.email.phrases import Span
from rules.email.reading import Reading

_NEGATION_REACH = 4  # words
_LONGEST_FOOTER, _GREETING_LENGTH, _LABEL_REACH = 700, 40, 30  # characters
# As in "Overdue items: 0".
_LABEL_END = re.compile(r"(?: \w{1,12}){0,3} ?[:|] ?(?P<nought>[$£€]?0(?:[.,]00)?(?![\d.,/:-]?\d))?")
_BARE_NOUGHT = re.compile(r":? (?:0(?:[.,]00)?|(?i:nil))(?:\n|$)")


def asserted(reading: Reading, span: Span, sentence: Span) -> bool:
    if reading.says(sentence, "aside") or _in_quotation_marks(reading.text, span, sentence):
        return False
    if reading.examples and any(start < span[0] < end for start, end in reading.examples):
        return False
    if "boilerplate" in reading.spans and _in_footer(reading, span):
        return False
    start, end = reading.clause(span, sentence)
    conditions = reading.within("condition", sentence[0], span[1])
    if conditions and conditions[0][0] < span[0]:
        # Small print is timeless. A condition that names a day is about this reader's own case.
        if all(day.relative for day in reading.dates(sentence)) and not _is_threat(reading, sentence):
            return False
        if reading.says(sentence, "ultimatum"):
            return True
        if conditions[-1][0] >= start and not reading.has("request", conditions[-1][1], span[1]):
            return False
    elif reading.after("only_if", span[1], 8) and not reading.dates(sentence):
        return False
    return not _denied(reading, span, start, end)


def is_imperative(reading: Reading, sentence: Span) -> bool:
    """Whether the sentence, or a clause after a comma, opens with a verb of action."""
    for start, _ in reading.within("action", *sentence):
        if start - sentence[0] < 3 or reading.text[start - 2 : start] in (", ", ": "):
            return start > reading.subject[1] and not reading.has("condition", sentence[0], start)
    return False


def _is_threat(reading: Reading, sentence: Span) -> bool:
    """Whether a condition sets the reader a time limit, and is no mere "if it were"."""
    timed = bool(reading.dates(sentence)) and reading.says(sentence, "ultimatum")
    return timed and not reading.says(sentence, "would")


def _in_footer(reading: Reading, span: Span) -> bool:
    """One disclaimer makes small print of its whole paragraph, unless that is the first."""
    start = reading.text.rfind("\n\n", max(0, span[0] - _LONGEST_FOOTER), span[0])
    end = reading.text.find("\n\n", span[1], span[1] + _LONGEST_FOOTER)
    later = start > reading.subject[1] + _GREETING_LENGTH
    return later and reading.has("boilerplate", start, end if end > 0 else span[1] + _LONGEST_FOOTER)


def _in_quotation_marks(text: str, span: Span, sentence: Span) -> bool:
    before = text[sentence[0] : span[0]]
    opened = before.count('"') + before.count("“") + before.count("”") + before.count("„")
    return opened % 2 == 1 or before.count("«") > before.count("»")


def _denied(reading: Reading, span: Span, start: int, end: int) -> bool:
    before = reading.within("negation", start, span[0])
    if before:
        # In "no claim for damage or arrears", the denial carries over the "or".
        reach = _NEGATION_REACH * (2 if reading.before("either", span[0], 2) else 1)
        if reading.words_between(before[-1][1], span[0]) <= reach:
            return True
    after = reading.within("denial", span[1], end)
    if after and reading.words_between(span[1], after[0][0]) <= _NEGATION_REACH:
        return True
    return reading.has("history", start, end) or _is_nil(reading, span[1])


def _is_nil(reading: Reading, at: int) -> bool:
    """Whether the phrase that ends here is the label of a nought, a nil sum or a bare "none"."""
    if _BARE_NOUGHT.match(reading.text, at):
        return True
    following = reading.text[at : at + _LABEL_REACH]
    if not ("0" in following or ":" in following or "|" in following):
        return False
    for amount in reading.amounts((at, at + _LABEL_REACH))[:1]:
        if (
            not amount.value
            and reading.words_between(at, amount.start) <= 2
            and reading.sentence(at - 1)[1] > amount.start
        ):
            return True
    if not (label := _LABEL_END.match(reading.text, at)):
        return False
    word = reading.after("negation", label.end(), 0)
    return bool(label["nought"]) or (word is not None and reading.text[word[1] : word[1] + 1] in ".\n")
