"""Where the labels leave it open, frozen tables of points choose a message's deadline and its sum."""

from datetime import date

from rules.amounts import FoundAmount
from rules.dates import FoundDate
from rules.email.deadline import earliest, is_near
from rules.email.owed import label_weight
from rules.email.pack import Scorer
from rules.email.reading import Reading
from rules.email.surroundings import BARE, around_days, around_sums
from rules.email.wording import WordWeights

# The points that a choice needs where the labels made none. Ten are one unit of log-odds.
_NEAR_DAY = -12
_FAR_DAY = 8  # it would put off a demand that is act with no day, so it must be no guess
_SUM, _BILLED_SUM = -12, -25
_BARE_SUM = -8  # with no currency
# What the labels' own choice starts with.
_DAY_LEAD, _SUM_LEAD = 6, 2


class Chooser:
    def __init__(self, scorer: Scorer) -> None:
        self._days = WordWeights(scorer.days)
        self._sums = WordWeights(scorer.sums)

    def deadline(self, reading: Reading, sent_on: date, labelled: FoundDate | None) -> FoundDate | None:
        """A day still ahead never gives way to a later one, so the points can't put off a reminder."""
        if labelled and (len(reading.opening_dates) < 2 or labelled not in reading.opening_dates):
            return labelled
        ranked = [
            (self._days.added(terms) + _DAY_LEAD * (day == labelled), day)
            for day, terms in around_days(reading, sent_on)
        ]
        if not labelled:
            ranked = [(points, day) for points, day in ranked if points >= _least_for(day, sent_on)]
        elif earliest(labelled) >= sent_on:
            ranked = [(points, day) for points, day in ranked if earliest(day) <= earliest(labelled)]
        _, best = max(ranked, key=lambda entry: entry[0], default=(0, labelled))
        return labelled if labelled and best and earliest(best) == earliest(labelled) else best

    def amount(
        self, reading: Reading, due: FoundDate | None, labelled: FoundAmount | None, *, billed: bool
    ) -> FoundAmount | None:
        """`billed` mail is known to ask for money."""
        if labelled and len(reading.all_amounts) < 2:
            return labelled
        options = around_sums(reading, due)
        if not options or (labelled and all(each != labelled for each, _ in options)):
            return labelled
        ranked = [(self._sums.added(terms) + _SUM_LEAD * (each == labelled), each) for each, terms in options]
        points, best = max(ranked, key=lambda entry: entry[0])
        if labelled and reading.before("least_sum", best.start, 3) and label_weight(reading, labelled) > 0:
            return labelled  # a card's balance: paying it closes the bill, and the minimum is a part payment
        least = _BARE_SUM if BARE in options[0][1] else _BILLED_SUM if billed else _SUM
        return best if labelled or points >= least else None


def _least_for(day: FoundDate, sent_on: date) -> int:
    return _NEAR_DAY if earliest(day) < sent_on or is_near(day, sent_on) else _FAR_DAY
