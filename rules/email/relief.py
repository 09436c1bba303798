"""Mail that names a trouble only to say that it is over: a fine cancelled, arrears cleared."""

from rules.email.phrases import Span
from rules.email.reading import Reading
from rules.email.stance import asserted

_MOST = 8
_STILL_WANTED = ("request", "obliged", "still_owed", "unpaid", "not_yet", "consequence", "call_us")
_NOT_DONE = ("condition", "will", "question", "refused", "ultimatum")


def lifts_a_burden(reading: Reading) -> bool:
    """Whether a sentence says that a burden has been lifted, and nothing asks for more."""
    if "burden" not in reading.spans or not (places := reading.within("lifted", 0, reading.opening_end)):
        return False
    if not any(_lifts(reading, span, reading.sentence(span[0])) for span in places[:_MOST]):
        return False
    wants = [span for name in _STILL_WANTED for span in reading.within(name, 0, reading.opening_end)]
    return all(reading.says(reading.sentence(start), "courtesy", "apology") for start, _ in wants[:_MOST])


def _lifts(reading: Reading, span: Span, sentence: Span) -> bool:
    same_clause = reading.has("burden", *reading.clause(span, sentence))
    return same_clause and not reading.says(sentence, *_NOT_DONE) and asserted(reading, span, sentence)
