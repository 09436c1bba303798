"""Whether a sentence that matched a rule is about the operator's own affairs."""

from rules.email.deadline import has_deadline
from rules.email.pack import Level, Rule
from rules.email.phrases import Span
from rules.email.reading import Reading
from rules.records.finding import Kind

_PITCH = ("promotion", "editorial")


def concerns_operator(rule: Rule, reading: Reading, sentence: Span, facts: frozenset[str]) -> bool | None:
    """True if it is, False if it may be, and None if it isn't."""
    if rule.level is Level.NOTE:
        # "If you pay by direct debit, we will collect it on 5 May" must not silence a bill.
        return None if reading.says(sentence, "condition") else True
    if rule.phrases or rule.senders:
        return True  # the operator's own rule says what they want to see
    yours = reading.says(sentence, "you")
    if rule.is_identity and _sells_a_visa_card(reading, sentence, facts):
        return None
    if "bulk" in facts and not rule.addressed and reading.says(sentence, "question"):
        return None
    if "list_footer" in reading.spans and sentence[0] >= reading.opening_end and rule.kind is Kind.EVENT:
        return None  # news of a change or a breach leads a message, and is never in its small print
    if "marketing" in facts:
        return _in_marketing(rule, reading, sentence, facts, yours=yours)
    if "broadcast" in facts:
        return _in_broadcast(rule, reading, sentence, facts, yours=yours)
    return _in_direct_mail(rule, reading, sentence, facts, yours=yours)


def _sells_a_visa_card(reading: Reading, sentence: Span, facts: frozenset[str]) -> bool:
    """A bank that has once written "Visa card" goes on to say "your Visa"."""
    if "visa_card" not in reading.spans or not {"bulk", "pitch"} <= facts or "public_body" in facts:
        return False
    return reading.says(sentence, "visa") and not reading.says(sentence, "permit", "identity_document")


def _in_direct_mail(
    rule: Rule, reading: Reading, sentence: Span, facts: frozenset[str], *, yours: bool
) -> bool | None:
    if "person" in facts and not (rule.addressed or yours) and reading.says(sentence, "someone_else"):
        return None
    # "No action is needed" today doesn't make a visa's last day matter less.
    lasting = rule.kind is Kind.LEGAL and rule.level is Level.DATED
    if ("reassured" in facts and not lasting) or ("chatty" in facts and not rule.addressed):
        return False
    if _advertises(rule, reading, sentence, facts) or (not yours and reading.says(sentence, "everyone")):
        return False
    if yours or not rule.binds or "record" in facts or "service" in facts:
        return True
    spoken_to = rule.addressed or sentence[0] < reading.subject[1]
    specific = bool(reading.amounts(sentence)) or has_deadline(reading, sentence)
    return spoken_to or specific or reading.has("you", *reading.subject)


def _advertises(rule: Rule, reading: Reading, sentence: Span, facts: frozenset[str]) -> bool:
    """A call to action or a teasing question, in a pitch that came without list headers."""
    if reading.says(sentence, "sales_pitch") and rule.addressed:
        return True
    if "person" in facts or "individual" in facts or rule.kind is Kind.EVENT:
        return False
    return "promotion" in reading.spans if rule.addressed else reading.says(sentence, "question")


def _in_marketing(
    rule: Rule, reading: Reading, sentence: Span, facts: frozenset[str], *, yours: bool
) -> bool | None:
    if reading.says(sentence, *_PITCH, "question"):
        return None
    # A school's newsletter sells nothing, and may hold the one request that matters.
    if (
        "promotion" not in reading.spans
        and reading.says(sentence, "request")
        and has_deadline(reading, sentence)
    ):
        return False
    binds = (yours and reading.says(sentence, "obliged")) or (
        reading.says(sentence, "due") and reading.amounts(sentence)
    )
    if binds and has_deadline(reading, sentence):
        return False
    if not yours:
        return None
    if rule.in_marketing:
        return "record" in facts
    return False if "individual" in facts and not rule.addressed else None


def _in_broadcast(
    rule: Rule, reading: Reading, sentence: Span, facts: frozenset[str], *, yours: bool
) -> bool | None:
    if reading.says(sentence, *_PITCH):
        return None
    # An offer below the news, or a way to unsubscribe, is found in real notices too.
    leads = (
        not any(reading.has(name, 0, sentence[1]) for name in _PITCH) and sentence[0] < reading.opening_end
    )
    asked = (
        "pitch" not in facts
        and reading.says(sentence, "request", "obliged")
        and has_deadline(reading, sentence)
    )
    if (
        leads
        and (yours or asked)
        and "reassured" not in facts
        and ("pitch" not in facts or "individual" in facts)
    ):
        return True
    spoken_to = yours or "individual" in facts or reading.says(sentence, "request", "obliged")
    return False if spoken_to or "pitch" not in facts else None
