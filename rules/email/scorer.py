"""A frozen, additive scorer: how much a message as a whole reads like an obligation of the operator's."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from rules.email.demands import is_buried, speaks_for_itself
from rules.email.matching import Matched
from rules.email.pack import Level, Pack, Rule
from rules.email.reading import Reading
from rules.records.base import Visibility
from rules.records.finding import Kind

_SHOWN = 6
_TERSE = 100  # characters
_DEMANDS = ("setback", "near deadline", "ask with near date", "at_once", "stake")
_PRESSING = {
    Kind.APPOINTMENT: ("setback", "apology", "alternative"),
    Kind.BILL: _DEMANDS,
    Kind.QUESTION: _DEMANDS,
}
_IMPERSONAL = ("circular", "mailshot", "marketing")


def doubted(
    signs: frozenset[str], matches: Sequence[Matched], reading: Reading, pack: Pack, wording: int = 0
) -> list[Matched]:
    """The matches to hold at review, as the mail is of another sort: an offer, a story or an all-clear."""
    sure = [match for match in matches if not match.unsure and _may_be_doubted(match.rule, signs)]
    if not sure or ("demand" in signs and signs.isdisjoint(_IMPERSONAL)):
        return []
    least = _least_score(signs, sure, reading, pack)
    return sure if least is not None and total(signs, pack.scorer.weights) + wording < least else []


def _least_score(signs: frozenset[str], sure: Sequence[Matched], reading: Reading, pack: Pack) -> int | None:
    """The score that the matches need, or None if nothing speaks against them."""
    signals, scorer = pack.signals, pack.scorer
    sentences = [each for match in sure for each in match.sentences]
    buried = [each for each in sentences if is_buried(reading, each)]
    if any(speaks_for_itself(reading, each) for each in buried):
        return None if signs.isdisjoint(_IMPERSONAL) else scorer.doubt_below
    if buried == sentences:
        return scorer.certain_from
    asked = "person" in signs and any(match.rule.addressed for match in sure)
    billed = any(
        reading.says(each, "own_payment", "still_owed") and reading.amounts(each) for each in sentences
    )
    trusted = asked or billed or "record" in signs or {"official", "you"} <= signs
    # A subject alone may be a pun, and a sentence with no "you" may be about anyone.
    body = [each for each in sentences if each[0] >= reading.subject[1]]
    headline = not body and signs.isdisjoint(("individual", "person")) and len(reading.text) > _TERSE
    suspect = headline or not signs.isdisjoint(signals.doubt_grounds)
    if signs.isdisjoint(signals.all_clear) and (trusted or not suspect):
        return None
    direct = "mailshot" not in signs and any(
        "you in subject" in signs or reading.says(each, "you", "request") for each in body
    )
    return scorer.doubt_below if trusted or direct else scorer.agree_from


def _may_be_doubted(rule: Rule, signs: frozenset[str]) -> bool:
    """The operator's own rules always hold, and "no action is needed" doesn't move a visa's last day."""
    lasting = rule.kind is Kind.LEGAL and rule.level is Level.DATED and signs.isdisjoint(_IMPERSONAL)
    return rule.binds and not (rule.phrases or rule.senders or lasting)


def verdict(signs: frozenset[str], matches: Sequence[Matched], pack: Pack, wording: int = 0) -> Visibility:
    """What the signs make of a message. `matches` are in order of visibility."""
    scorer, signals, first = pack.scorer, pack.signals, matches[0] if matches else None
    score = total(signs, scorer.weights) + wording
    seconded = any(match.unsure and match.rule.binds for match in matches)
    strong = (seconded or not signs.isdisjoint(signals.act_grounds)) and score >= (
        scorer.agree_from if seconded and "selling" not in signs else scorer.act_from
    )
    if first and first.rule.level is Level.NOTE:
        # A receipt or a notice of a direct debit has every sign of a bill.
        suspect = strong and score >= scorer.certain_from and "auto_reply" not in signs
        return Visibility.REVIEW if suspect else Visibility.NOTE
    hindered = score < scorer.certain_from and not signs.isdisjoint(signals.act_hindered_by)
    paid = any(match.rule.kind is Kind.PAYMENT for match in matches) and not any(
        m.rule.binds for m in matches
    )
    barred = hindered or paid or not signs.isdisjoint(signals.act_barred_by)
    if strong and not barred and not (first and _can_wait(first, signs)):
        return Visibility.ACT
    if not signs.isdisjoint(signals.act_grounds):
        shown = score >= scorer.review_from
    else:
        hinted = not signs.isdisjoint(signals.review_grounds) or {"near date", "you"} <= signs
        shown = hinted and 2 * score >= scorer.review_from + scorer.agree_from
    return Visibility.REVIEW if shown else Visibility.NOTE


def could_raise(found: Collection[str], more: Iterable[str], pack: Pack, wording: int) -> bool:
    """Whether some of `more` could bring mail that no rule matched up to review."""
    weights = pack.scorer.weights
    most = total(found, weights) + wording + sum(max(weights.get(sign, 0), 0) for sign in more)
    return most >= pack.scorer.review_from


def _can_wait(match: Matched, signs: frozenset[str]) -> bool:
    """A new bill, a question or a booking is only review while nothing in it presses."""
    pressing = _PRESSING.get(match.rule.kind)
    return pressing is not None and not match.unsure and signs.isdisjoint(pressing)


def total(signs: Iterable[str], weights: Mapping[str, int]) -> int:
    return sum(filter(None, map(weights.get, signs)))


def explained(
    signs: Iterable[str], weights: Mapping[str, int], wording: int = 0, words: Sequence[str] = ()
) -> str:
    heaviest = sorted(signs, key=lambda sign: (-abs(weights.get(sign, 0)), sign))[:_SHOWN]
    parts = ", ".join(f"{sign.replace('_', ' ')} {weights.get(sign, 0):+}" for sign in heaviest)
    if wording:
        parts += f", its wording {wording:+} ({'; '.join(words)})"
    return f"Score {total(signs, weights) + wording}, mostly from: {parts}."
