"""What a message says, whatever today is and whichever folder holds it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import partial
from operator import itemgetter
from typing import Any

from rules.amounts import FoundAmount, dollar_currency
from rules.dates import DateReader, FoundDate
from rules.email import signals
from rules.email.deadline import binding_date, earliest, happening_date
from rules.email.envelope import MailContent
from rules.email.genre import greets_by_name, is_broadcast, is_marketing, is_record, reassures
from rules.email.language import LanguageGuesser, Languages
from rules.email.matching import Matched, Matcher
from rules.email.owed import numbers_after, sum_at_stake
from rules.email.own_words import OwnWords, own_words
from rules.email.pack import Level, Pack, Rule
from rules.email.phrases import PhraseFinder, fold
from rules.email.reading import Reading
from rules.email.sender import Sender
from rules.horizons import DEADLINE_KINDS, standing
from rules.records.base import Visibility
from rules.records.finding import Kind, Match, Payment
from rules.records.settings import Settings

_MONEY = (
    "card",
    "pay",
    "fee",
    "owed",
    "due",
    "renew",
    "bill",
    "payment",
    "duty",
    "toll",
    "sum_label",
    "total_after",
    "owed_label",
)
_TOPICS = frozenset(
    {
        "authority",
        "court",
        "health",
        "immigration",
        "security",
        "travel",
        "utility",
        "debt_collection",
        "duty",
        "toll",
    }
)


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
    signs: frozenset[str] = frozenset()  # what the scorer saw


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
        hits = [hit for code in languages.covered for hit in self._finder(code).find(folded)]
        hits.sort(key=itemgetter(1))
        language = languages.covered[0] if len(languages.covered) == 1 and not languages.unread else None
        read_dates = partial(
            self._dates.find, today=sent_on, order=self._settings.date_order, language=language
        )
        dollar = partial(dollar_currency, text, content.sender.rpartition("@")[2])
        return Opened(Reading(text, folded, hits, read_dates, dollar), words, languages)

    def assess(self, opened: Opened, content: MailContent, sender: Sender, sent_on: date) -> Assessment:
        reading = opened.reading
        accounts = numbers_after(reading, "account_label")
        references = tuple(each for each in numbers_after(reading, "reference_label") if each not in accounts)
        facts = self._facts(
            opened, content, sender, record=bool(accounts or references) or is_record(reading)
        )
        matches = self._matcher.match(reading, facts, content.sender)
        due = _deadline(reading, matches, sent_on)
        matches.sort(key=lambda match: self._weight(match, due, sent_on), reverse=True)
        evidence = [
            Match(rule_id=each.rule.id, sentence=reading.quote(each.sentences[0])) for each in matches
        ]
        shown = self._weight(matches[0], due, sent_on)[0] if matches else Visibility.NOTE
        found: set[str] = set()
        if "marketing" not in facts:
            cued = due or binding_date(reading, (), sent_on, cued=True)
            found = signals.signs(reading, facts, matches, cued, sent_on, self._pack.signals)
            if raised := self._raised_by(found, shown, matches, cued, sent_on):
                matches, due = [raised, *(each for each in matches if each.rule is not raised.rule)], cued
                evidence.insert(
                    0,
                    Match(
                        rule_id=raised.rule.id, sentence=signals.explained(found, self._pack.scorer.weights)
                    ),
                )
        if not matches:
            return Assessment(unread_language=opened.languages.unread, signs=frozenset(found))
        first = matches[0]
        rule, amount = first.rule, _amount(reading, matches)
        return Assessment(
            rules=tuple(match.rule for match in matches),
            unsure=first.unsure,
            evidence=tuple(evidence),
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
            signs=frozenset(found),
        )

    def _raised_by(
        self, found: set[str], shown: Visibility, matches: list[Matched], due: FoundDate | None, sent_on: date
    ) -> Matched | None:
        """The scorer's own match, when it would show the message more than the rules do."""
        verdict = signals.verdict(found, matches, self._pack)
        if verdict <= shown:
            return None
        options = [Matched(self.rules["general.signals"])]
        if verdict is Visibility.ACT:
            # A rule that matched in doubt still knows best what the matter is.
            options += [match._replace(unsure=False) for match in matches if match.unsure]
            options.append(Matched(self.rules["general.strong-signals"]))
        raised = max(options, key=lambda option: self._weight(option, due, sent_on)[0])
        return raised if self._weight(raised, due, sent_on)[0] > shown else None

    def _facts(self, opened: Opened, content: MailContent, sender: Sender, *, record: bool) -> frozenset[str]:
        person = sender.person and not opened.words.forwarded
        greeted = greets_by_name(opened.words.body)
        facts = {
            "person": person,
            "organisation": not person,
            "official": sender.official,
            "service": sender.serves,
            "bulk": sender.bulk,
            "record": record,
            "individual": record or greeted or sender.serves,
            "reassured": reassures(opened.reading),
            "broadcast": is_broadcast(opened.reading, sender, record=record),
            "pitch": sender.markets or not opened.reading.spans.keys().isdisjoint(("promotion", "editorial")),
            "chatty": person and "chat" in opened.reading.spans,
            "attachment": bool(content.attachment_references),
            "marketing": is_marketing(opened.reading, sender, record=record, greeted=greeted),
        }
        # "Immigration Office" or security@ gives the topic of a message that never names it.
        signature = fold(f"{content.sender_name} {content.sender}"[:300])
        topics = _TOPICS & self._finder(opened.languages.covered[0]).names(signature)
        return frozenset(name for name, holds in facts.items() if holds) | topics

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


def _amount(reading: Reading, matches: list[Matched]) -> FoundAmount | None:
    rule = matches[0].rule
    if rule.kind is Kind.PAYMENT:
        return sum_at_stake(reading, matches[0].sentences, paid=not rule.automatic)
    bills = [match for match in matches if match.rule.kind is Kind.BILL]
    if not bills and (
        not rule.binds
        or rule.kind is Kind.EVENT
        or "refund" in reading.spans
        or (reading.spans.keys().isdisjoint(_MONEY) and not any(map(reading.amounts, matches[0].sentences)))
    ):
        return None
    return sum_at_stake(reading, [each for match in bills or matches for each in match.sentences], paid=False)


def _deadline(reading: Reading, matches: list[Matched], sent_on: date) -> FoundDate | None:
    binding = [match for match in matches if match.rule.binds]
    binding = [match for match in binding if not match.unsure] or binding
    if not binding:
        return None
    # The day on which a payment failed or a flight was due is not a deadline.
    timed = [s for match in binding if match.rule.level is not Level.ACT for s in match.sentences]
    every = [s for match in binding for s in match.sentences]
    found = binding_date(reading, every, sent_on, cued=True) or binding_date(
        reading, timed, sent_on, cued=False
    )
    if (
        found is None
        and any(match.rule.kind is Kind.LEGAL for match in binding)
        and "attend" in reading.spans
    ):
        return happening_date(
            reading, [reading.sentence(span[0]) for span in reading.spans["attend"][:9]], sent_on
        )
    return found
