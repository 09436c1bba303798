"""Whether a sentence asserts a phrase, or only denies it, supposes it or mentions it in passing."""

from rules.email.phrases import Span
from rules.email.reading import Reading

_NEGATION_REACH = 4  # words


def asserted(reading: Reading, span: Span, sentence: Span) -> bool:
    if reading.has(("aside",), *sentence):
        return False
    start, end = reading.clause(span, sentence)
    conditions = reading.within("condition", sentence[0], span[1])
    if conditions and conditions[0][0] < span[0]:
        # Small print is timeless. A condition that names a day is about this reader's own case.
        if not reading.dates(sentence):
            return False
        if reading.has(("ultimatum",), sentence[0], sentence[1]):
            return True
        if conditions[-1][0] >= start and not reading.has(("request",), conditions[-1][1], span[1]):
            return False
    elif reading.after("only_if", span[1], 8) and not reading.dates(sentence):
        return False
    return not _denied(reading, span, start, end)


def _denied(reading: Reading, span: Span, start: int, end: int) -> bool:
    before = reading.within("negation", start, span[0])
    if before and reading.words_between(before[-1][1], span[0]) <= _NEGATION_REACH:
        return True
    after = reading.within("denial", span[1], end)
    if after and reading.words_between(span[1], after[0][0]) <= _NEGATION_REACH:
        return True
    return reading.has(("history",), start, end)
