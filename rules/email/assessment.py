"""What a message says, whatever today is and whichever folder holds it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any

from rules.amounts import dollar_currency
from rules.dates import DateReader, FoundDate
from rules.email.deadline import binding_date, earliest, happening_date
from rules.email.envelope import MailContent
from rules.email.language import LanguageGuesser, Languages
from rules.email.matching import Matched, Matcher
from rules.email.owed import numbers_after, sum_at_stake
from rules.email.own_words import OwnWords, own_words
from rules.email.pack import Level, Pack, Rule
from rules.email.phrases import PhraseFinder, fold
from rules.email.reading import Reading
from rules.email.sender import Sender
from rules.email.signals import is_marketing, reassures, weigh_signals
from rules.horizons import DEADLINE_KINDS, standing
from rules.records.base import Visibility
from rules.records.finding import Kind, Match, Payment
from rules.records.settings import Settings


@dataclass(frozen=True)
class Assessment:
    rules: tuple[Rule, ...] = ()  # the one that decides comes first
    unsure: bool = False
    evidence: tuple[Match, ...] = ()
    due: FoundDate | None = None
    happens: FoundDate | None = None
    amount: Decimal | None = None
    currency: str | None = None
    references: tuple[str, ...] = ()
    accounts: tuple[str, ...] = ()
    automatic: bool = False
    unread_language: str | None = None


@dataclass(frozen=True)
class Opened:
    """A message made ready for the rules."""

    reading: Reading
    words: OwnWords
    languages: Languages


def is_urgent(rule: Rule, due: FoundDate | None) -> bool:
    return rule.level is Level.ACT or (rule.level is Level.DEMAND and due is None)


class Assessor:
    def __init__(
        self,
        pack: Pack,
        languages: Mapping[str, Mapping[str, Any]],
        uncovered: Mapping[str, str],
        dates: DateReader,
        settings: Settings,
    ) -> None:
        self._pack = pack
        self._dates = dates
        self._settings = settings
        self._lists = {code: language["phrases"] for code, language in languages.items()}
        self._guesser = LanguageGuesser(
            {code: each["common_words"] for code, each in languages.items()}, uncovered
        )
        self._matcher = Matcher(pack.rules)
        self._finders: dict[str, PhraseFinder] = {}
        self.rules = {rule.id: rule for rule in pack.rules}

    def open(self, content: MailContent, sent_on: date) -> Opened:
        words = own_words(content.subject, content.text)
        # The subject of a reply was written by whoever began the thread.
        text = f"{'' if words.reply and words.body.strip() else words.subject}\n\n{words.body}"
        languages = self._guesser.guess(text)
        folded = fold(text)
        spans = self._finder(languages.covered[0]).find(folded)
        for code in languages.covered[1:]:
            for name, more in self._finder(code).find(folded).items():
                spans[name] = sorted({*spans.get(name, ()), *more}, key=lambda span: (span[1], span[0]))
        language = languages.covered[0] if len(languages.covered) == 1 and not languages.unread else None
        read_dates = partial(
            self._dates.find, today=sent_on, order=self._settings.date_order, language=language
        )
        dollar = partial(dollar_currency, text, content.sender.rpartition("@")[2])
        return Opened(Reading(text, folded, spans, read_dates, dollar), words, languages)

    def assess(self, opened: Opened, content: MailContent, sender: Sender, sent_on: date) -> Assessment:
        reading = opened.reading
        accounts = numbers_after(reading, "account_label")
        references = tuple(
            number for number in numbers_after(reading, "reference_label") if number not in accounts
        )
        facts = _facts(opened, content, sender, record=bool(accounts or references or "••" in reading.text))
        matches = self._matcher.match(reading, facts, content.sender)
        due = _deadline(reading, matches, sent_on)
        evidence = [Match(rule_id=m.rule.id, sentence=reading.quote(m.sentences[0])) for m in matches]
        if not matches and (signals := weigh_signals(reading, facts, content, sent_on, self._pack.signals)):
            matches = [Matched(self.rules["general.signals"])]
            evidence = [Match(rule_id="general.signals", sentence=signals)]
        if not matches:
            return Assessment(unread_language=opened.languages.unread)
        first = max(matches, key=lambda match: self._weight(match, due, sent_on))
        rule = first.rule
        paid = rule.payment not in (None, Payment.FAILED)
        owes = [
            m
            for m in matches
            if m.rule.kind is Kind.BILL or (m.rule.binds and reading.has(("pay", "fee"), *m.sentences[0]))
        ]
        stating = [sentence for match in ([first] if paid else owes) for sentence in match.sentences]
        amount = sum_at_stake(reading, stating, paid=paid and not rule.automatic) if stating else None
        return Assessment(
            rules=(rule, *(match.rule for match in matches if match is not first)),
            unsure=first.unsure,
            evidence=tuple(sorted(evidence, key=lambda match: match.rule_id != rule.id)),
            due=due if rule.binds else None,
            happens=happening_date(reading, first.sentences, sent_on)
            if rule.kind is Kind.APPOINTMENT
            else None,
            amount=amount.value if amount else None,
            currency=amount.currency if amount else None,
            references=references,
            accounts=accounts,
            automatic=rule.payment is not Payment.FAILED and any(match.rule.automatic for match in matches),
            unread_language=opened.languages.unread,
        )

    def _weight(self, match: Matched, due: FoundDate | None, sent_on: date) -> tuple[Visibility, bool]:
        """How visible a match is on the message's own day, so that the deciding rule never changes."""
        rule = match.rule
        if rule.level is Level.NOTE:
            return Visibility.NOTE, False
        deadline = earliest(due) if due and rule.binds else None
        urgent = is_urgent(rule, due)
        level = standing(
            rule.kind, deadline, sent_on, self._settings.horizons, urgent=urgent, capped=match.unsure
        )
        return level or Visibility.REVIEW, bool(
            deadline
        ) and not match.unsure and rule.kind in DEADLINE_KINDS or urgent and not match.unsure

    def _finder(self, code: str) -> PhraseFinder:
        """Built on first use: most runs meet one language."""
        if code not in self._finders:
            own = {rule.id: rule.phrases for rule in self._pack.rules if rule.phrases}
            self._finders[code] = PhraseFinder([self._lists[code], self._pack.phrases, own])
        return self._finders[code]


def _facts(opened: Opened, content: MailContent, sender: Sender, *, record: bool) -> frozenset[str]:
    person = sender.person and not opened.words.forwarded
    facts = {
        "person": person,
        "organisation": not person,
        "official": sender.official,
        "bulk": sender.bulk,
        "record": record,
        "reassured": reassures(opened.reading),
        "attachment": bool(content.attachment_references),
        "marketing": is_marketing(opened.reading, sender, record=record),
    }
    return frozenset(name for name, holds in facts.items() if holds)


def _deadline(reading: Reading, matches: list[Matched], sent_on: date) -> FoundDate | None:
    binding = [match for match in matches if match.rule.binds]
    binding = [match for match in binding if not match.unsure] or binding
    if not binding:
        return None
    # The day on which a payment failed or a flight was due is not a deadline.
    timed = [s for match in binding if match.rule.level is not Level.ACT for s in match.sentences]
    every = [s for match in binding for s in match.sentences]
    return binding_date(reading, every, sent_on, cued=True) or binding_date(
        reading, timed, sent_on, cued=False
    )
