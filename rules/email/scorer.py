"""A frozen, additive scorer: how much a message as a whole reads like an obligation of the operator's."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from rules.email.demands import is_buried, speaks_for_itself
from rules.email.matching import Matched
from rules.email.pack import Level, Pack, Rule
from rules.email.reading import Reading
from rules.records.base import Visibility
from rules.records.finding import Kind, Payment

_SHOWN = 6
_OVERRULING = 10  # points more, where a rule found a routine notice or something that can wait
_DEMANDS = ("setback", "near deadline", "ask with near date", "at_once", "stake")
_PRESSING = {
    Kind.APPOINTMENT: ("setback", "apology", "alternative"),
    Kind.BILL: _DEMANDS,
    Kind.QUESTION: _DEMANDS,
}
_ASKS = ("ask", "at_once", "danger", "imperative", "stake")
_DEADLINES = frozenset({"near deadline", "far deadline"})
_IMPERSONAL = ("circular", "mailshot", "marketing")


def doubted(
    signs: frozenset[str],
    matches: Sequence[Matched],
    reading: Reading,
    pack: Pack,
    wording: int = 0,
    *,
    pressing: bool = True,
) -> list[Matched]:
    """The matches that stay at review, as the score is too low to raise them.

    `pressing` matches would be act at once.
    """
    sure = [match for match in matches if not match.unsure and _may_be_doubted(match.rule, signs)]
    least = _least_score(signs, sure, reading, pack, pressing) if sure else None
    return sure if least is not None and total(signs, pack.scorer.weights) + wording < least else []


def _least_score(
    signs: frozenset[str], sure: Sequence[Matched], reading: Reading, pack: Pack, pressing: bool
) -> int | None:
    """The score that the matches need, or None if they hold whatever the rest of the mail reads like."""
    signals, scorer = pack.signals, pack.scorer
    sentences = [each for match in sure for each in match.sentences]
    buried = [each for each in sentences if is_buried(reading, each)]
    if any(speaks_for_itself(reading, each) for each in buried):
        return None if signs.isdisjoint(_IMPERSONAL) else scorer.doubt_below
    if buried == sentences:
        return scorer.certain_from
    billed = any(
        reading.says(each, "own_payment", "still_owed") and reading.amounts(each) for each in sentences
    )
    cleared = not signs.isdisjoint(signals.all_clear)
    # Particulars outweigh any offers, but not a message that reads wholly as a trouble denied or over.
    denies = pressing and "terse" not in signs and not signs.isdisjoint(("comfort", "empty alarm"))
    floor = scorer.review_from if denies else None
    if "demand" in signs and signs.isdisjoint(_IMPERSONAL):
        return None
    if billed and not cleared:
        return floor
    suspect = cleared or not signs.isdisjoint(signals.doubt_grounds)
    if not pressing:
        # A doubted date never rises, and a doubted question doesn't close with its answer.
        asked = "person" in signs and any(match.rule.addressed for match in sure)
        return scorer.review_from if cleared or (suspect and not asked) else None
    # A line or two gives the score too little to go on.
    if "terse" in signs and not suspect:
        return None
    if "record" in signs and not cleared:
        return floor if any(reading.says(each, "you") for each in sentences) else scorer.review_from
    return scorer.agree_from if suspect else scorer.doubt_below


def _may_be_doubted(rule: Rule, signs: frozenset[str]) -> bool:
    """The operator's own rules always hold, and "no action is needed" doesn't move a visa's last day."""
    lasting = rule.kind is Kind.LEGAL and rule.level is Level.DATED and signs.isdisjoint(_IMPERSONAL)
    return rule.binds and not (rule.phrases or rule.senders or lasting)


def verdict(signs: frozenset[str], matches: Sequence[Matched], pack: Pack, wording: int = 0) -> Visibility:
    """What the signs make of a message. `matches` are in order of visibility."""
    scorer, first = pack.scorer, matches[0] if matches else None
    score = total(signs, scorer.weights) + wording
    least = _act_from(signs, matches, pack)
    if least is not None and score >= least:
        return Visibility.ACT
    if first and first.rule.level is Level.NOTE:
        wants = _wants_more(signs, matches, pack)
        least = scorer.agree_from if wants else scorer.certain_from + 2 * _OVERRULING
        if first.rule.payment is Payment.REFUND:  # a recall or a cancellation offers one too
            least = scorer.doubt_below
        return Visibility.REVIEW if score >= least else Visibility.NOTE
    grounded = not signs.isdisjoint(pack.signals.act_grounds + pack.signals.review_grounds)
    least = scorer.review_from if grounded or {"near date", "you"} <= signs else scorer.doubt_below
    return Visibility.REVIEW if score >= least else Visibility.NOTE


def _act_from(signs: frozenset[str], matches: Sequence[Matched], pack: Pack) -> int | None:
    """The score from which the mail is act, if any."""
    scorer, signals = pack.scorer, pack.signals
    if "auto_reply" in signs or ("terse" in signs and signs.isdisjoint((*_DEMANDS, "danger"))):
        return None
    if matches and _can_wait(matches[0], signs):
        kind = matches[0].rule.kind
        plain = kind is Kind.BILL or (kind is Kind.APPOINTMENT and signs.isdisjoint(_ASKS))
        return None if plain else scorer.certain_from + _OVERRULING * (kind is Kind.APPOINTMENT)
    seconded = any(match.unsure and match.rule.binds for match in matches)
    routine = any(each.rule.level is Level.NOTE for each in matches) and not any(
        each.rule.binds for each in matches
    )
    if routine:
        return scorer.certain_from + _OVERRULING if _wants_more(signs, matches, pack) else None
    if not signs.isdisjoint(signals.act_barred_by + signals.act_hindered_by):
        return scorer.certain_from
    if seconded:
        return scorer.agree_from
    return scorer.certain_from if signs.isdisjoint(signals.act_grounds) else scorer.act_from


def _wants_more(signs: frozenset[str], matches: Sequence[Matched], pack: Pack) -> bool:
    """Whether a routine notice asks for something too. A direct debit has a bill's deadline by nature."""
    collected = any(each.rule.automatic or each.rule.payment is Payment.SCHEDULED for each in matches)
    grounds = (
        {*pack.signals.act_grounds} - _DEADLINES if collected else {*pack.signals.act_grounds, *_DEADLINES}
    )
    needs_nothing = "auto_reply" in signs or (collected and "reassured" in signs and "setback" not in signs)
    return not needs_nothing and not signs.isdisjoint(grounds)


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
