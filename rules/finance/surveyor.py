"""The judge of the finance domain."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import zip_longest
from typing import ClassVar

from rules.day_wording import day_text
from rules.finance.book import Book
from rules.finance.entries import Entry, Flow
from rules.finance.oddities import RECENT, Oddity, oddities
from rules.finance.records import FINANCE, StatementEnvelope
from rules.finance.summaries import bulletins
from rules.finance.totals import recounted, totals
from rules.records.base import Notice
from rules.records.finding import Finding, Kind, Payment
from rules.records.survey import Survey, Witness
from rules.surveyor import Surveyor

_WITNESSED = 120  # days


class FinanceSurveyor(Surveyor[StatementEnvelope]):
    domain = FINANCE
    version = "finance-v1"
    rules: ClassVar[dict[str, str]] = {
        "duplicate_charge": "One payee took the same sum again within three days, and does not usually.",
        "price_rise": "A recurring charge that had a steady price now costs more.",
        "unusual_change": "A bill, a payment or an income is far from what the statements showed before.",
        "missed_income": "The statements cover the days on which a regular income was expected, and lack it.",
        "renewal": "A yearly or half-yearly charge comes round within 30 days.",
    }

    def survey(self, envelopes: Sequence[StatementEnvelope], today: date) -> Survey:
        book = Book.of(envelopes, self.settings, today)
        return Survey(
            day=today,
            findings=tuple(self._finding(oddity, today) for oddity in oddities(book)),
            bulletins=tuple(bulletins(book, totals)),
            questions=tuple(self._stale(book)),
            witnesses=tuple(filter(None, map(_witness, book.since(_WITNESSED)))),
        )

    def audit(self, survey: Survey, envelopes: Sequence[StatementEnvelope]) -> list[str]:
        recount = bulletins(Book.of(envelopes, self.settings, survey.day), recounted)
        return [
            f'the totals of "{(right or stated).heading}" differ from a recount of the bank lines'
            for stated, right in zip_longest(survey.bulletins, recount)
            if stated != right
        ]

    def _finding(self, oddity: Oddity, today: date) -> Finding:
        return self.finding(
            oddity.shown_by or oddity.entry.envelope,
            f"{oddity.rule_id} {oddity.entry.id}",
            oddity.rule_id,
            Kind.EVENT,
            oddity.title,
            today,
            remarks=(oddity.remark,),
            amount=oddity.amount,
            currency=oddity.entry.currency,
            happens_on=oddity.happens_on,
        )

    def _stale(self, book: Book) -> Iterator[Notice]:
        """Its words don't change from week to week, so it is said once."""
        for name in self.settings.sources:
            last = max((account.last for account in book.accounts if account.source == name), default=None)
            if last and (book.today - last).days > RECENT:
                text = (
                    f'The statements in "{name}" end on {day_text(last)}, so no later payment can be '
                    "seen. Can you save a newer export there?"
                )
                yield Notice(code="statements_stale", text=text)


def _witness(entry: Entry) -> Witness | None:
    payment = {Flow.SPENT: Payment.PAID, Flow.REFUND: Payment.REFUND, Flow.RETURNED: Payment.FAILED}.get(
        entry.flow
    )
    if entry.flow is Flow.REPAYMENT and entry.amount < 0:
        payment = Payment.PAID
    if payment is None:
        return None
    # "Dishonoured item" names nobody, and its charge does.
    is_nameless = entry.undoes is not None and not entry.about.words & entry.undoes.about.words
    return Witness(
        source_id=entry.id,
        kind=Kind.PAYMENT,
        text=f"{entry.text} ({entry.undoes.text})" if entry.undoes and is_nameless else entry.text,
        place=entry.account.name,
        day=entry.day,
        amount=entry.size,
        currency=entry.currency,
        payment=payment,
    )
