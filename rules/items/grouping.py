"""Sorting evidence into matters, by the messages' own dates, so the order of collection never counts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from itertools import count

from rules.items.bank_lines import BANK_LINE, Mark, apply_bank_line, marks_of
from rules.items.closing import answers, apply_payment, is_answer_to
from rules.items.corrections import CorrectionIndex, came_after
from rules.items.evidence import Evidence
from rules.items.joining import matter_for
from rules.items.matter import Matter
from rules.items.merging import CALENDAR_EVENT, MAIL, merge
from rules.items.traits import is_from_a_machine, is_owed, is_reply, leaves_a_balance, topic
from rules.records.base import Visibility
from rules.records.correction import Action, Correction
from rules.records.finding import Finding, Kind, Payment
from rules.relationships.keeping import Promises

_Key = tuple[object, ...]
# How many matters are kept under one key. It bounds the work for each message, and so keeps the fold linear.
_MEMORY = 24
_BILLS = 300  # the newest that a bank line is held against, of those that it could concern


def group(
    evidence: Iterable[Evidence], corrections: CorrectionIndex, watched: Mapping[str, Correction]
) -> list[Matter]:
    """`watched` holds the senders that the operator always wants shown."""
    return merge(*gather(evidence, corrections, watched))


def gather(
    evidence: Iterable[Evidence], corrections: CorrectionIndex, watched: Mapping[str, Correction]
) -> tuple[list[Matter], list[Matter]]:
    """Each kind of source's own matters, before they are merged; and the calendar's events.

    Whatever lets one piece bear on another here needs a knot in strands.py.
    """
    grouping = _Grouping(corrections, watched)
    pieces = list(evidence)
    for piece in sorted((each for each in pieces if not each.finding.series), key=chronology):
        grouping.take(piece)
    # A series is in the order of its source's own ledger, whatever instants its records were given.
    for piece in (each for each in pieces if each.finding.series):
        grouping.restate(piece)
    return grouping.matters, list(grouping.events.values())


def chronology(evidence: Evidence) -> tuple[datetime, bool, bool, datetime, str]:
    finding = evidence.finding
    follows = finding.kind is Kind.PAYMENT or is_reply(finding)
    return evidence.dated, follows, finding.urgent, finding.source_citation.received_at, finding.finding_id


class _Grouping:
    def __init__(self, corrections: CorrectionIndex, watched: Mapping[str, Correction]) -> None:
        self._done = corrections.standing(Action.DONE, Action.NOT_IMPORTANT)
        self._disputed = corrections.latest(Action.REOPEN)
        self._watched = watched
        self.matters: list[Matter] = []
        self.events: dict[str, Matter] = {}  # the calendar's, by series
        self._promises = Promises(self._start)
        self._bills: dict[Matter, int] = {}  # each with the turn of its last mail
        self._turns = count()
        self._marked: defaultdict[Mark, set[Matter]] = defaultdict(set)
        self._series: dict[str, Matter] = {}
        self._index: defaultdict[_Key, dict[Matter, None]] = defaultdict(dict)

    def take(self, evidence: Evidence) -> None:
        finding = evidence.finding
        if finding.inferred:
            self._add(self._start(), evidence)  # alone and unfiled, so that it can change no other matter
            return
        if self._promises.concern(finding):
            if promised := self._promises.matter_for(evidence):
                self._add(promised, evidence)
            return
        if finding.rule_id == BANK_LINE:
            apply_bank_line(evidence, self._bills_for(finding))
            return
        if not (finding.issuer or evidence.sender) and finding.domain != MAIL:
            self._take_own_word(evidence)
            return
        if finding.kind is Kind.SENT:
            self._take_sent(evidence)
            return
        conversation = self._conversation(finding, [evidence.sender])
        for waiting in conversation:
            if waiting.kind is Kind.SENT and not waiting.closed_by and is_answer_to(finding, waiting):
                waiting.close(evidence)
        pays = finding.kind is Kind.PAYMENT and not finding.capped
        if pays and apply_payment(evidence, self._of_issuer(evidence)) and not finding.urgent:
            return
        watch = self._watched.get(evidence.sender)
        if finding.visibility > Visibility.NOTE or (watch and came_after(evidence, watch)):
            self._raise(evidence)
        elif not (finding.capped or is_from_a_machine(finding)):
            self._take_nudge(evidence, conversation)

    def restate(self, evidence: Evidence) -> None:
        series, stands = evidence.finding.series, evidence.finding.visibility > Visibility.NOTE
        if evidence.finding.rule_id == CALENDAR_EVENT:
            self.events.pop(series, None)
            if evidence.finding.kind is Kind.APPOINTMENT:
                self.events[series] = Matter()
                self.events[series].add(evidence)
            return
        if stands and series not in self._series:
            self._series[series] = self._start()
        if matter := self._series.get(series):
            matter.withdrawn = not stands
            if stands:
                self._add(matter, evidence)

    def _raise(self, evidence: Evidence) -> None:
        finding = evidence.finding
        threads = [matter for matter in self._near(_threads(finding)) if matter.kind is not Kind.SENT]
        matter = matter_for(evidence, self._of_issuer(evidence), threads) or self._start()
        if matter.closed_by and not finding.urgent:
            matter.related.append(evidence)  # a reminder that crossed with the payment
        else:
            matter.reopen()
            reduced = leaves_a_balance(finding, matter.amount)
            self._add(matter, evidence)
            if finding.payment is Payment.FAILED:
                matter.related += matter.possibly_paid
                matter.possibly_paid = []
            elif reduced:
                matter.possibly_paid.append(evidence)
        self._file(matter, _issuer_keys(evidence, owed=matter.is_owed))
        self._file(matter, [("topic", evidence.sender, topic(finding)), ("message", finding.message_id)])

    def _take_own_word(self, evidence: Evidence) -> None:
        """Two tasks of one memo share a source and a subject, and are two matters all the same."""
        if evidence.finding.visibility > Visibility.NOTE:
            self._add(self._start(), evidence)

    def _take_sent(self, evidence: Evidence) -> None:
        sent = evidence.finding
        conversation = [each for each in self._conversation(sent, sent.recipients) if not each.closed_by]
        for question in conversation:
            if answers(sent, question):
                question.close(evidence)
        if sent.asks and not is_from_a_machine(sent):
            chased = [each for each in conversation if each.kind is Kind.SENT]
            waiting = chased[-1] if chased and not chased[-1].was_over_before(evidence) else self._start()
            self._add(waiting, evidence)
            topics = [("topic", address, topic(sent)) for address in sent.recipients]
            self._file(waiting, [("message", sent.message_id), *topics])

    def _take_nudge(self, evidence: Evidence, conversation: Iterable[Matter]) -> None:
        """A reply that says nothing by itself, such as "Any news", still belongs to its open question."""
        for matter in conversation:
            if (
                not matter.closed_by
                and matter.kind is not Kind.SENT
                and matter.last.sender == evidence.sender
            ):
                matter.related.append(evidence)

    def _conversation(self, finding: Finding, parties: Iterable[str]) -> list[Matter]:
        if not is_reply(finding):
            return []
        return self._near([*(("topic", party, topic(finding)) for party in parties), *_threads(finding)])

    def _of_issuer(self, evidence: Evidence) -> list[Matter]:
        finding, issuer = evidence.finding, _issuer(evidence)
        owed = finding.kind is Kind.PAYMENT or is_owed(finding)
        # A firm's clerk and its billing system share references. Two people at one provider share nothing.
        return [
            matter
            for matter in self._near(_issuer_keys(evidence, owed=owed))
            if (theirs := _issuer(matter.first)) == issuer or "@" not in theirs or "@" not in issuer
        ]

    def _bills_for(self, line: Finding) -> list[Matter]:
        fitting = {bill for mark, bills in self._marked.items() if mark.fits(line) for bill in bills}
        return sorted(fitting, key=self._bills.__getitem__)[-_BILLS:]

    def _near(self, keys: Iterable[_Key]) -> list[Matter]:
        return list(dict.fromkeys(matter for key in keys for matter in self._index.get(key, ())))

    def _start(self) -> Matter:
        self.matters.append(Matter())
        return self.matters[-1]

    def _add(self, matter: Matter, evidence: Evidence) -> None:
        matter.add(evidence)
        unmarked = [evidence] if matter in self._bills else matter.raised_by
        if matter.is_owed and evidence.finding.domain == MAIL:
            self._bills[matter] = next(self._turns)
        if matter in self._bills:
            for mark in (mark for piece in unmarked for mark in marks_of(piece.finding)):
                self._marked[mark].add(matter)
        matter.done = matter.done or self._done.get(evidence.item_id)
        matter.disputed = self._disputed.get(evidence.item_id, matter.disputed)

    def _file(self, matter: Matter, keys: Iterable[_Key]) -> None:
        for key in keys:
            filed = self._index[key]
            filed.pop(matter, None)
            filed[matter] = None
            if len(filed) > _MEMORY:
                # What is settled goes first: a receipt is unique only against every unpaid bill of its sum.
                oldest = list(filed)[: _MEMORY // 2]
                del filed[next((old for old in oldest if old.closed_by or old.done), oldest[0])]


def _issuer(evidence: Evidence) -> str:
    return evidence.finding.issuer or evidence.sender


def _issuer_keys(evidence: Evidence, *, owed: bool) -> list[_Key]:
    """Bills are filed apart from notices, and doubtful mail apart from both, so neither crowds them out."""
    finding, issuer = evidence.finding, _issuer(evidence)
    keys: list[_Key] = [(finding.domain, issuer.rpartition("@")[2], each) for each in finding.references]
    keys.append((finding.domain, issuer, "bills" if owed else "notices", finding.capped))
    if owed and finding.amount is not None:
        keys.append((finding.domain, issuer, finding.amount, finding.capped))
    return keys


def _threads(finding: Finding) -> list[_Key]:
    return [("message", message_id) for message_id in finding.replies_to if message_id]
