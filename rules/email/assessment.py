"""What a message says, whatever today is and whichever folder holds it."""

from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from rules.dates import FoundDate
from rules.email import scorer
from rules.email.balances import falls_due_soon, nothing_owed
from rules.email.choosing import Chooser
from rules.email.deadline import earliest
from rules.email.demands import outlasts_a_payment
from rules.email.envelope import MailContent
from rules.email.genre import message_facts
from rules.email.hearings import is_appearance, is_fixed, later_expiries, later_hearing, new_day
from rules.email.matching import SETTLED_UP, Matched, Matcher
from rules.email.opener import Opened
from rules.email.owed import identifiers
from rules.email.pack import Level, Pack, Rule
from rules.email.particulars import (
    implied_deadline,
    is_over,
    its_day,
    stated_amount,
    stated_deadline,
    topic,
)
from rules.email.reading import Reading
from rules.email.sender import Sender
from rules.email.signs import SignReader
from rules.email.starting import starting_time
from rules.email.wording import WordWeights, meets_small_print, sign_terms, terms, terms_of
from rules.horizons import DEADLINE_KINDS, standing
from rules.records.base import Visibility
from rules.records.finding import Kind, Match, Payment
from rules.records.settings import Horizons

_HINTED = "general.signals"
LATER_HEARING, LATER_EXPIRY = "general.later-hearing", "general.later-expiry"


class _Score(NamedTuple):
    signs: frozenset[str]
    wording: int
    address: str  # the sender's, whose words count too


@dataclass(frozen=True)
class Assessment:
    rules: tuple[Rule, ...] = ()  # the one that decides comes first
    unsure: bool = False
    about: str = ""  # the key of one of the deciding rule's titles
    evidence: tuple[Match, ...] = ()
    due: FoundDate | None = None
    happens: FoundDate | None = None
    amount: Decimal | None = None
    currency: str | None = None
    references: tuple[str, ...] = ()
    accounts: tuple[str, ...] = ()
    automatic: bool = False
    unread_language: str | None = None
    forwarded_from: str = ""  # the address that first sent it
    impersonal: bool = False  # it is chat, or was written for everyone
    starts: time | None = None  # on the day that it happens
    hearing: FoundDate | None = None  # a day to appear on, after the deadline
    expiry: FoundDate | None = None  # a day on which a document runs out, after the deadline
    fixed_hearing: Match | None = None  # the evidence, where the hearing is sure enough to be an item
    hearing_starts: time | None = None


@cache
def _nothing_found(unread_language: str | None) -> Assessment:
    return Assessment(unread_language=unread_language)


def _hearing_evidence(reading: Reading, hearing: FoundDate | None, due: FoundDate | None) -> Match | None:
    if not (hearing and is_fixed(reading, hearing, due)):
        return None
    return Match(rule_id=LATER_HEARING, sentence=reading.quote(reading.sentence(hearing.start)))


def is_urgent(rule: Rule, due: FoundDate | None) -> bool:
    return rule.level is Level.ACT or (rule.level is Level.DEMAND and due is None)


class Assessor:
    def __init__(self, pack: Pack, horizons: Horizons) -> None:
        self._pack = pack
        self._horizons = horizons
        self._matcher = Matcher(pack.rules)
        self._signs = SignReader(pack.signals)
        self._words = WordWeights(pack.scorer.words)
        self._legal = WordWeights(pack.scorer.legal)
        self._chooser = Chooser(pack.scorer)
        self.rules = {rule.id: rule for rule in pack.rules}

    def wording(self, folded: str, address: str) -> int:
        """The points of a message's first words."""
        return self._words.total(terms_of(folded, address))

    def assess(
        self, opened: Opened, content: MailContent, sender: Sender, sent_on: date, wording: int | None = None
    ) -> Assessment:
        reading, unread = opened.reading, opened.languages.unread
        accounts, references = identifiers(reading)
        facts = message_facts(opened, content, sender, numbered=bool(accounts or references))
        settled = nothing_owed(reading)
        matches = self._matcher.match(
            reading,
            facts | {SETTLED_UP} if settled else facts,
            content.sender,
            lambda match: self._outlasts_a_receipt(reading, match, sent_on),
        )
        if settled:
            facts |= {"reassured"}
        if wording is None or meets_small_print(reading):
            wording = self._words.total(terms(reading, content.sender))
        if not matches and "marketing" in facts and wording < self._pack.scorer.review_from:
            return _nothing_found(unread)
        signs = self._signs.read(
            reading,
            facts,
            sent_on,
            lambda found, more: bool(matches) or scorer.could_raise(found, more, self._pack, wording),
        )
        if not matches and scorer.verdict(signs, (), self._pack, wording) is Visibility.NOTE:
            return _nothing_found(unread)
        score = _Score(signs, wording, content.sender)
        matches, due, evidence = self._weighed(opened, matches, score, sent_on)
        first = matches[0]
        if due and first.rule.kind is Kind.LEGAL:
            due = new_day(reading, due)
        amount = stated_amount(reading, matches, due)
        # What the scorer alone shows can't rise, but its day and its sum tell the reader whether to look.
        dated = first.rule.binds or first.rule.id == _HINTED
        if dated and not settled:
            billed = any(match.rule.kind is Kind.BILL for match in matches)
            amount = self._chooser.amount(reading, due, amount, billed=billed)
        happens, hearing = its_day(reading, first, sent_on, due), later_hearing(reading, first, due)
        expiries = later_expiries(reading, due) if any(match.rule.is_identity for match in matches) else []
        return Assessment(
            rules=tuple(match.rule for match in matches),
            unsure=first.unsure,
            about=topic(reading, first),
            evidence=tuple(evidence),
            due=due if dated else None,
            happens=happens,
            hearing=hearing,
            expiry=expiries[-1] if expiries else None,
            fixed_hearing=_hearing_evidence(reading, hearing, due),
            hearing_starts=starting_time(reading, hearing) if hearing else None,
            starts=starting_time(reading, happens) if happens and not first.rule.payment else None,
            amount=abs(amount.value) if amount else None,
            currency=amount.currency if amount else None,
            references=references,
            accounts=accounts,
            automatic=first.rule.payment is not Payment.FAILED and any(m.rule.automatic for m in matches),
            unread_language=unread,
            forwarded_from=opened.words.origin,
            impersonal=not facts.isdisjoint(("marketing", "broadcast", "chatty")),
        )

    def signs(self, opened: Opened, content: MailContent, sender: Sender, sent_on: date) -> frozenset[str]:
        facts = message_facts(opened, content, sender, numbered=any(identifiers(opened.reading)))
        return self._signs.read(opened.reading, facts, sent_on)

    def _outlasts_a_receipt(self, reading: Reading, match: Matched, sent_on: date) -> bool:
        if match.rule.kind is Kind.LEGAL:
            days = (day for sentence in match.sentences for day in reading.dates(sentence))
            if any(earliest(day) > sent_on and is_appearance(reading, day) for day in days):
                return True
        return outlasts_a_payment(reading, match.sentences) or falls_due_soon(
            reading, match.sentences, sent_on, self._horizons.review
        )

    def _weighed(
        self, opened: Opened, matches: list[Matched], score: _Score, sent_on: date
    ) -> tuple[list[Matched], FoundDate | None, list[Match]]:
        """The matches as the score leaves them, the deciding one first, with their deadline and evidence."""
        reading, (signs, wording, address) = opened.reading, score
        due = stated_deadline(reading, matches, sent_on)
        pressing = any(self._weight(match, due, sent_on)[0] is Visibility.ACT for match in matches)
        doubted = scorer.doubted(signs, matches, reading, self._pack, wording, pressing=pressing)
        over = [match for match in matches if is_over(reading, match, sent_on)]
        if doubted or over:
            matches = [match._replace(unsure=True) if match in doubted + over else match for match in matches]
            due = stated_deadline(reading, matches, sent_on)
        if any(match.rule.binds and not match.rule.happens for match in matches):
            due = self._chooser.deadline(reading, sent_on, due)
        matches.sort(key=lambda match: self._weight(match, due, sent_on), reverse=True)
        evidence = [Match(rule_id=m.rule.id, sentence=reading.quote(m.sentences[0])) for m in matches]
        verdict = scorer.verdict(signs, matches, self._pack, wording)
        if opened.languages.unread or doubted:
            verdict = min(verdict, Visibility.REVIEW)
        raised = None if over else self._raised(reading, verdict, matches, due, sent_on)
        if raised:
            best, due = raised
            matches = [best, *(match for match in matches if match.rule is not best.rule)]
        if raised or doubted:
            heaviest = self._words.heaviest(terms(reading, address))
            why = scorer.explained(signs, self._pack.scorer.weights, wording, heaviest)
            rule_id = _HINTED if raised else "general.other-sort"
            evidence.insert(len(matches[0].sentences[:1]), Match(rule_id=rule_id, sentence=why))
        if self._waits_for_last_week(matches[0], due, sent_on):
            words, lists = terms(reading, address), sign_terms(signs)
            if self._legal.total(words) + self._legal.added(lists) >= self._pack.scorer.legal_from:
                matches.insert(0, matches[0]._replace(rule=self.rules["general.legal-wording"]))
                why = f"Mostly from: {'; '.join(self._legal.heaviest(words | lists))}."
                evidence.append(Match(rule_id=matches[0].rule.id, sentence=why))
        return matches, due, evidence

    def _waits_for_last_week(self, match: Matched, due: FoundDate | None, sent_on: date) -> bool:
        rule = match.rule
        timed = rule.level in (Level.DEMAND, Level.DATED) and rule.kind is not Kind.LEGAL
        built_in = not (rule.phrases or rule.senders)
        days = (earliest(due) - sent_on).days if due else 0
        return timed and built_in and not match.unsure and days > self._horizons.act

    def _raised(
        self,
        reading: Reading,
        verdict: Visibility,
        matches: list[Matched],
        due: FoundDate | None,
        sent_on: date,
    ) -> tuple[Matched, FoundDate | None] | None:
        """The scorer's own match and deadline, when they would show the message more than the rules do."""
        shown = self._weight(matches[0], due, sent_on) if matches else (Visibility.NOTE, False)
        if verdict <= shown[0]:
            return None
        options = [Matched(self.rules[_HINTED])]
        if verdict is Visibility.REVIEW:
            due = due or self._chooser.deadline(reading, sent_on, None)
        else:
            due = due or self._chooser.deadline(reading, sent_on, implied_deadline(reading, sent_on))
            # A rule that matched in doubt still knows best what the matter is.
            options += [match._replace(unsure=False) for match in matches if match.unsure]
            options.append(Matched(self.rules["general.strong-signals"]))
        best = max(options, key=lambda option: self._weight(option, due, sent_on))
        return (best, due) if self._weight(best, due, sent_on) > shown else None

    def _weight(self, match: Matched, due: FoundDate | None, sent_on: date) -> tuple[Visibility, bool]:
        """How visible a match is, and whether it is or will become act.

        It is taken on the message's own day, so that the deciding rule is the same on every later one.
        """
        rule = match.rule
        if rule.level is Level.NOTE:
            return Visibility.NOTE, False
        if match.unsure:
            return Visibility.REVIEW, False
        deadline = earliest(due) if due and rule.binds and rule.kind in DEADLINE_KINDS else None
        urgent = is_urgent(rule, due)
        level = standing(rule.kind, deadline, sent_on, self._horizons, urgent=urgent, capped=False)
        return level or Visibility.REVIEW, urgent or deadline is not None
