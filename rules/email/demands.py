"""The grammar of an obligation: someone addressed, something asked of them, and a day or a sum."""

from collections import Counter
from collections.abc import Iterable

from rules.email.deadline import has_deadline
from rules.email.layout import LETTER_FROM
from rules.email.phrases import Span
from rules.email.reading import Reading
from rules.email.stance import asserted, is_imperative

_MOST, _MOST_SUMS = 12, 60
_ASKING = ("request", "obliged")
_IDLE = ("courtesy", "optional", "survey", "reward", "refund", "refund_terms", "their_promise")
_GENERAL = ("everyone", "promotion", "editorial", "would", "optional")
_SUPPOSING = (*_GENERAL, "condition", "question", "advice", "modal")


def makes_demand(reading: Reading) -> bool:
    """Whether any sentence asks for something by a day. A sum that will be collected asks for nothing."""
    collected = not reading.spans.keys().isdisjoint(("autopay", "automatic", "retraction", "nothing_due"))
    names = _ASKING if collected else (*_ASKING, "due")
    places = reading.first(names, _MOST)
    return any(_is_demand(reading, span, reading.sentence(span[0])) for span in places)


def is_left_unpaid(reading: Reading) -> bool:
    """Whether, after taking something back, the mail goes on to say that a debt of the reader's stands."""
    start = max((end for _, end in reading.spans.get("retraction", ())), default=reading.opening_end)
    debts = [
        (span, reading.sentence(span[0])) for span in reading.within("unpaid", start, reading.opening_end)
    ]
    return any(reading.says(each, "you") and asserted(reading, span, each) for span, each in debts[:_MOST])


def outlasts_a_payment(reading: Reading, stated: Iterable[Span]) -> bool:
    """Whether, after a receipt, a sentence says that a debt still stands, or wants another sum by a day."""
    named = Counter(abs(each.value) for each in reading.all_amounts[:_MOST_SUMS])
    for sentence in stated:
        if reading.says(sentence, "paid", "next_time", "automatic", *_SUPPOSING):
            continue
        sums = [each.value for each in reading.amounts(sentence) if each.value > 0]
        late = reading.says(sentence, "overdue", "unpaid")
        if late and reading.says(sentence, "still") and (sums or reading.says(sentence, "you")):
            return True
        falls_due = reading.says(sentence, "due") and not reading.says(sentence, "went_through")
        is_another = len(named) > 1 and any(named[each] == 1 for each in sums)
        if sums and (late or (falls_due and is_another)) and has_deadline(reading, sentence):
            return True
    return False


def _is_demand(reading: Reading, span: Span, sentence: Span) -> bool:
    if reading.says(sentence, "condition", "negation", *_IDLE):
        return False
    asks = reading.says(sentence, *_ASKING) and reading.says(sentence, "action", "pay")
    stated = reading.says(sentence, "due") and not reading.says(sentence, "subject")
    bills = stated and any(each.value > 0 for each in reading.amounts(sentence))
    return (asks or bills) and has_deadline(reading, sentence) and asserted(reading, span, sentence)


def is_buried(reading: Reading, sentence: Span) -> bool:
    """Deep in a long letter, the opening says little about a sentence, so it must speak for itself."""
    return sentence[0] - reading.subject[1] > LETTER_FROM


def is_small_print(reading: Reading, sentence: Span) -> bool:
    """Whether it is help or terms, and states nothing of the reader's own case.

    Under a heading that doesn't say so, only what is merely supposed counts as such.
    """
    headed = reading.in_small_print(sentence[0])
    if not headed and (not is_buried(reading, sentence) or sentence[0] < reading.sections_start):
        return False
    if any(not day.relative for day in reading.dates(sentence)):
        return False
    if reading.says(sentence, *_SUPPOSING):
        return headed or not reading.says(sentence, "request", "ultimatum")
    return headed and not reading.says(sentence, "you")


def speaks_for_itself(reading: Reading, sentence: Span) -> bool:
    """Whether it addresses the reader, and has the particulars that a story or small print lacks."""
    asks = reading.says(sentence, *_ASKING, "due") or is_imperative(reading, sentence)
    addressed = asks or (reading.says(sentence, "you") and not reading.says(sentence, *_GENERAL))
    dated = any(not day.relative for day in reading.dates(sentence)) or has_deadline(reading, sentence)
    return addressed and (dated or any(each.value > 0 for each in reading.amounts(sentence)))
