"""The rule pack as data: rules, the patterns in them, and the operator's additions."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, ValidationError, model_validator

from rules.email.phrases import forms
from rules.horizons import DEADLINE_KINDS
from rules.records.finding import Kind, Payment
from rules.records.settings import Section

# Names that a pattern may use beside the phrase lists.
SENTENCE_FACTS = frozenset({"date", "deadline", "amount", "question", "subject", "imperative"})
MESSAGE_FACTS = frozenset(
    {
        "person",
        "organisation",
        "official",
        "public_body",
        "bulk",
        "record",
        "attachment",
        "marketing",
        "individual",
        "broadcast",
        "chatty",
        "pitch",
        "service",
        "reassured",
    }
)


class Level(StrEnum):
    ACT = "act"  # whatever its date
    DEMAND = "demand"  # by the horizons, and act when it has no date
    DATED = "dated"  # by the horizons, and review when it has no date
    REVIEW = "review"
    NOTE = "note"


_BINDING = frozenset({Level.ACT, Level.DEMAND, Level.DATED})


def _phrase(text: str) -> str:
    forms(text)
    return text


Phrase = Annotated[str, AfterValidator(_phrase)]


@dataclass(frozen=True)
class Pattern:
    """One entry of a rule's `when`. Within each tuple of names, any one will do."""

    triggers: tuple[str, ...]
    in_sentence: tuple[tuple[str, ...], ...]
    anywhere: tuple[tuple[str, ...], ...]
    not_in_sentence: tuple[str, ...]
    nowhere: tuple[str, ...]
    loose: bool = False

    @classmethod
    def parse(cls, text: str) -> Self:
        terms: dict[str, list[tuple[str, ...]]] = {"": [], "anywhere": [], "not": [], "nowhere": []}
        for term in text.split("+"):
            scope, _, names = term.strip().rpartition(":")
            if scope not in terms:
                raise ValueError(f'"{scope}:" should be anywhere:, not: or nowhere:')
            terms[scope].append(tuple(name.strip() for name in names.split("|")))
        if not terms[""]:
            raise ValueError(f'"{text}" needs a phrase list to look for')
        triggers, *others = terms[""]
        return cls(
            triggers,
            tuple(others),
            tuple(terms["anywhere"]),
            sum(terms["not"], ()),
            sum(terms["nowhere"], ()),
        )

    @cached_property
    def needed(self) -> tuple[tuple[str, ...], ...]:
        return self.in_sentence + self.anywhere

    @property
    def names(self) -> tuple[str, ...]:
        return sum((*self.in_sentence, *self.anywhere), self.triggers + self.not_in_sentence + self.nowhere)


class Rule(Section):
    id: Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w.-]{0,60}$")]
    purpose: str = ""
    title: str = ""
    titles: dict[str, str] = Field(default_factory=dict)  # closer ones, by a list in the matched sentence
    reason: Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")] = "operator_rule"
    kind: Kind = Kind.TASK
    level: Level = Level.REVIEW
    when: tuple[str, ...] = ()
    maybe: tuple[str, ...] = ()  # looser patterns, which give review unless the scorer agrees
    phrases: tuple[Phrase, ...] = ()  # a list of its own, which is enough to match
    senders: tuple[str, ...] = ()  # addresses or domains; alone, they are enough to match
    yields_to: tuple[str, ...] = ()  # it is dropped when one of these rules matches
    yields_to_earlier: tuple[str, ...] = ()  # or when one of these matches no later in the text
    payment: Payment | None = None
    automatic: bool = False
    happens: bool = False  # it is about something that takes place on a day
    in_marketing: bool = False  # it holds inside a promotion, in a plain sentence about the reader
    addressed: bool = False  # its triggers speak to the reader by themselves, as requests do
    literal: bool = False  # negation, conditions and marketing don't switch it off
    match: str = ""
    no_match: str = ""
    example_from: str = "Example <service@example.org>"

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if self.kind in (Kind.SENT, Kind.JUNK):
            raise ValueError(f'the kind "{self.kind}" comes from the folder, never from a rule')
        if self.level in (Level.DEMAND, Level.DATED) and self.kind not in DEADLINE_KINDS:
            raise ValueError(f'the level "{self.level}" needs the kind bill, legal, task or question')
        return self

    @property
    def patterns(self) -> list[Pattern]:
        own = [Pattern((self.id,), (), (), (), ())] if self.phrases else []
        loose = [replace(Pattern.parse(text), loose=True) for text in self.maybe]
        return own + [Pattern.parse(text) for text in self.when] + loose

    @property
    def binds(self) -> bool:
        """Whether a date in such mail can be the operator's deadline."""
        return self.level in _BINDING

    @property
    def is_identity(self) -> bool:
        """Whether the text of mail that it matches is never stored."""
        return self.id.startswith("identity.")


class Senders(Section):
    topics: tuple[str, ...] = ()
    official_labels: tuple[str, ...] = ()
    official_domains: tuple[str, ...] = ()
    personal_providers: tuple[str, ...] = ()
    platforms: tuple[str, ...] = ()
    role_words: tuple[str, ...] = ()
    service_words: tuple[str, ...] = ()
    marketing_words: tuple[str, ...] = ()
    well_known: dict[str, tuple[str, ...]] = Field(default_factory=dict)


class Signals(Section):
    act_grounds: tuple[str, ...]
    act_barred_by: tuple[str, ...]
    act_hindered_by: tuple[str, ...] = ()
    review_grounds: tuple[str, ...]
    doubt_grounds: tuple[str, ...]
    all_clear: tuple[str, ...]
    calming: tuple[str, ...]
    either_way: tuple[str, ...]
    asserted: tuple[str, ...]
    alarms: tuple[str, ...]
    trimmings: tuple[str, ...]
    ignored: tuple[str, ...]
    families: dict[str, tuple[str, ...]]
    claims: dict[str, tuple[str, ...]]


class Scorer(Section):
    doubt_below: int  # a rule's match is held at review
    review_from: int
    agree_from: int  # a doubtful match stands
    act_from: int  # with no rule at all
    weights: dict[str, int]
    certain_from: int = 1000  # in spite of a sign of an offer
    words: dict[int, str] = Field(default_factory=dict)  # by their points; see wording.py
    legal: dict[int, str] = Field(default_factory=dict)  # the same terms, for a legal matter
    legal_from: int = 1000
    days: dict[int, str] = Field(default_factory=dict)  # see surroundings.py
    sums: dict[int, str] = Field(default_factory=dict)


class Pack(Section):
    version: str
    large_receipt: Decimal
    signals: Signals
    scorer: Scorer
    senders: Senders
    rules: tuple[Rule, ...] = Field(alias="rule")
    phrases: dict[str, tuple[str, ...]] = Field(default_factory=dict)  # for every language
    receipt_scales: dict[int, str] = Field(default_factory=dict)  # currencies, by the units in a dollar or so

    def is_large_receipt(self, amount: Decimal, currency: str | None) -> bool:
        scales = (scale for scale, codes in self.receipt_scales.items() if currency in codes.split())
        return amount > self.large_receipt * next(scales, 1)


class _Additions(Section):
    large_receipt: Annotated[Decimal, Field(ge=0)] | None = None
    phrases: dict[str, tuple[Phrase, ...]] = Field(default_factory=dict)


def extended(pack: Pack, additions: Mapping[str, Any], lists: Collection[str]) -> tuple[Pack, list[str]]:
    """The pack with all that is sound in the operator's file, and a sentence on each part that isn't."""
    faults: list[str] = []
    parts = [{key: value} for key, value in additions.items() if key not in ("rule", "phrases")]
    phrases = additions.get("phrases", {})
    parts += (
        [{"phrases": {k: v}} for k, v in phrases.items()] if isinstance(phrases, dict) else [{"phrases": 0}]
    )
    for part in parts:
        try:
            pack = _with(pack, _Additions.model_validate(part))
        except ValidationError as error:
            faults.append(_fault(error))
    entries = additions.get("rule", [])
    for number, entry in enumerate(entries if isinstance(entries, list) else [entries], 1):
        try:
            rule = _operator_rule(entry, pack, {*lists, *pack.phrases})
            pack = pack.model_copy(update={"rules": (*pack.rules, rule)})
        except ValueError as error:
            name = entry.get("id", number) if isinstance(entry, dict) else number
            faults.append(f"rule {name}: {_fault(error)}")
    used = {*lists, *(name for rule in pack.rules for pattern in rule.patterns for name in pattern.names)}
    faults += [
        f"phrases.{name}: no rule uses a list of that name" for name in pack.phrases if name not in used
    ]
    return pack, faults


def _with(pack: Pack, more: _Additions) -> Pack:
    phrases = pack.phrases | {name: pack.phrases.get(name, ()) + new for name, new in more.phrases.items()}
    # The operator's own limit is in their own currency.
    limit = {} if more.large_receipt is None else {"large_receipt": more.large_receipt, "receipt_scales": {}}
    return pack.model_copy(update={"phrases": phrases, **limit})


def _operator_rule(entry: object, pack: Pack, lists: set[str]) -> Rule:
    rule = Rule.model_validate(entry)
    if rule.id in lists or any(rule.id == other.id for other in pack.rules):
        raise ValueError("that id is taken")
    if not (rule.when or rule.phrases or rule.senders):
        raise ValueError("it needs phrases, senders or when")
    for pattern in rule.patterns:
        known = lists | SENTENCE_FACTS | MESSAGE_FACTS | {rule.id}
        if unknown := [name for name in pattern.names if name not in known]:
            raise ValueError(f'there is no phrase list called "{unknown[0]}"')
    # A rule that passed for a receipt could close a bill that is still unpaid.
    if rule.level is Level.NOTE or rule.kind in (Kind.PAYMENT, Kind.NOTE) or rule.automatic:
        raise ValueError("your rules can only make mail more visible, so use the level review, dated or act")
    return rule


def _fault(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    key = ".".join(step for step in first["loc"] if isinstance(step, str))
    plain = {
        "string_pattern_mismatch": "use plain letters, digits and _ (in an id, also . and -)",
        "missing": "it is missing",
        "extra_forbidden": "there is no such key",
        "tuple_type": 'it must be a list, such as ["one"]',
    }
    reason = plain.get(first["type"], first["msg"].removeprefix("Value error, "))
    return f"{key}: {reason[:1].lower()}{reason[1:]}" if key else reason
