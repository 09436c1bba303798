"""Sorting evidence into matters, by the messages' own dates, so the order of collection never counts."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from datetime import datetime, timedelta

from rules.items.closing import answers, apply_payment, is_answer_to
from rules.items.evidence import Evidence
from rules.items.joining import matter_for
from rules.items.matter import Matter
from rules.records.base import Visibility
from rules.records.finding import Kind, Payment

# How long after `cos done` a receipt may still be that bill's own.
_RECEIPT_LAG = timedelta(days=10)
# How many of one issuer's matters are compared by likeness. Older ones are still found by reference.
_MEMORY = 40


def group(
    evidence: Iterable[Evidence], done_at: Mapping[str, datetime], watched: Container[str]
) -> list[Matter]:
    """`done_at` holds the ids that the operator closed; `watched`, the senders they always want shown."""
    grouping = _Grouping(done_at, watched)
    for piece in sorted(evidence, key=_chronology):
        grouping.take(piece)
    return grouping.matters


def _chronology(evidence: Evidence) -> tuple[datetime, bool, datetime, str]:
    finding = evidence.finding
    closes = finding.kind in (Kind.PAYMENT, Kind.SENT)
    return evidence.dated, closes, finding.source_citation.received_at, finding.finding_id


class _Grouping:
    def __init__(self, done_at: Mapping[str, datetime], watched: Container[str]) -> None:
        self._done_at, self._watched = done_at, watched
        self.matters: list[Matter] = []
        self._index: defaultdict[tuple[str, ...], dict[Matter, None]] = defaultdict(dict)

    def take(self, evidence: Evidence) -> None:
        finding = evidence.finding
        if finding.kind is Kind.SENT:
            self._take_sent(evidence)
            return
        for waiting in self._near(("awaiting", evidence.sender), *self._threads(evidence)):
            if waiting.kind is Kind.SENT and not waiting.closed_by and is_answer_to(finding, waiting):
                waiting.close(evidence)
        pays = finding.payment not in (None, Payment.FAILED) and not finding.capped
        if pays and apply_payment(evidence, self._payable(evidence)):
            return
        if finding.visibility > Visibility.NOTE or evidence.sender in self._watched:
            self._raise(evidence)
        else:
            self._take_nudge(evidence)

    def _raise(self, evidence: Evidence) -> None:
        finding = evidence.finding
        threads = [matter for matter in self._near(*self._threads(evidence)) if matter.kind is not Kind.SENT]
        matter = matter_for(evidence, self._of_issuer(evidence), threads)
        if matter is None:
            matter = self._start(evidence)
        elif matter.closed_by and not finding.urgent:
            matter.related.append(evidence)  # a reminder that crossed with the payment
        else:
            matter.reopen()
            matter.raised_by.append(evidence)
            if finding.payment is Payment.FAILED:
                matter.related += matter.possibly_paid
                matter.possibly_paid = []
        issuer = (finding.domain, finding.issuer or evidence.sender)
        keys = [("reference", *issuer, reference) for reference in finding.references]
        self._file(
            matter, ("issuer", *issuer), ("from", evidence.sender), ("message", finding.message_id), *keys
        )

    def _take_sent(self, evidence: Evidence) -> None:
        sent = evidence.finding
        near = self._near(*(("from", address) for address in sent.recipients), *self._threads(evidence))
        unanswered = [matter for matter in near if not matter.closed_by]
        for question in unanswered:
            if answers(sent, question):
                question.close(evidence)
        if sent.asks:
            chased = [matter for matter in self._near(*self._threads(evidence)) if matter.kind is Kind.SENT]
            if chased and not chased[-1].closed_by:
                waiting = chased[-1]
                waiting.raised_by.append(evidence)
            else:
                waiting = self._start(evidence)
            self._file(waiting, ("message", sent.message_id), *(("awaiting", to) for to in sent.recipients))

    def _take_nudge(self, evidence: Evidence) -> None:
        """A reply that says nothing by itself, such as "Any news", still belongs to its open question."""
        for matter in self._near(*self._threads(evidence)):
            if (
                matter.kind is not Kind.SENT
                and not matter.closed_by
                and matter.last.sender == evidence.sender
            ):
                matter.related.append(evidence)

    def _payable(self, payment: Evidence) -> list[Matter]:
        def long_done(matter: Matter) -> bool:
            moments = (self._done_at.get(evidence.item_id) for evidence in matter.raised_by)
            return any(at and matter.last.dated <= at < payment.dated - _RECEIPT_LAG for at in moments)

        referred = set(payment.finding.references)
        return [
            matter
            for matter in self._of_issuer(payment)
            if not matter.last.finding.capped and (matter.references & referred or not long_done(matter))
        ]

    def _of_issuer(self, evidence: Evidence) -> list[Matter]:
        finding = evidence.finding
        issuer = (finding.domain, finding.issuer or evidence.sender)
        return self._near(*(("reference", *issuer, each) for each in finding.references), ("issuer", *issuer))

    def _threads(self, evidence: Evidence) -> list[tuple[str, ...]]:
        return [("message", message_id) for message_id in evidence.finding.replies_to if message_id]

    def _near(self, *keys: tuple[str, ...]) -> list[Matter]:
        return list(dict.fromkeys(matter for key in keys for matter in self._index.get(key, ())))

    def _start(self, evidence: Evidence) -> Matter:
        self.matters.append(Matter([evidence]))
        return self.matters[-1]

    def _file(self, matter: Matter, *keys: tuple[str, ...]) -> None:
        for key in keys:
            filed = self._index[key]
            filed.pop(matter, None)
            filed[matter] = None
            if len(filed) > _MEMORY:
                # An unpaid bill is never forgotten: a receipt is unique only against all of them.
                spare = next((old for old in filed if old.closed_by or not old.is_owed), None)
                if spare:
                    del filed[spare]
