"""Suggestions that wait for the operator, and how alike two of them are."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from itertools import combinations
from typing import Literal

from pydantic import Field

from rules.items.corrections import in_force
from rules.items.item import Item
from rules.plain_text import one_line
from rules.records.base import Instant, Record
from rules.records.correction import Action
from rules.records.settings import Settings

SKILL_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
_ALIKE = 0.6
_REPEATED = 3


class ProposalKind(StrEnum):
    RULE = "rule"
    SETTING = "setting"
    SKILL = "skill"
    MERGE = "merge"


class Suggestion(Record):
    kind: ProposalKind
    title: str
    body: str = ""
    subjects: tuple[str, ...] = ()  # a sender, a skill's name, or the skill to keep and the one to merge in
    command: str = ""  # for the operator to run; cos never does
    key: str = ""  # what cos finds by itself is proposed once, whatever was decided


class Proposed(Record):
    schema_name: str = Field("proposal/v1", alias="schema")
    proposal_id: str
    at: Instant
    via: str
    suggestion: Suggestion
    duplicate_of: str | None = None  # an earlier proposal's id, or "skill NAME"


class Decision(Record):
    schema_name: str = Field("proposal-decision/v1", alias="schema")
    decided: str
    verdict: Literal["accepted", "rejected"]
    at: Instant
    reason: str = ""


def likeness(one: str, other: str) -> float:
    """The share of their words that both have."""
    ours, theirs = (set(re.findall(r"\w+", text.casefold())) for text in (one, other))
    return len(ours & theirs) / max(1, len(ours | theirs))


def duplicated(suggestion: Suggestion, earlier: Iterable[Proposed], skills: Mapping[str, str]) -> str | None:
    """What it most resembles. One wording about two senders, or two pairs of skills, is two proposals."""
    is_skill = suggestion.kind is ProposalKind.SKILL
    texts = {f"skill {name}": text for name, text in skills.items() if is_skill} | {
        each.proposal_id: each.suggestion.body or each.suggestion.title
        for each in earlier
        if each.suggestion.kind is suggestion.kind
        and (is_skill or each.suggestion.subjects == suggestion.subjects)
    }
    scores = {name: likeness(suggestion.body or suggestion.title, text) for name, text in texts.items()}
    return max((name for name in scores if scores[name] >= _ALIKE), key=scores.__getitem__, default=None)


def merged(kept: str, other: str) -> str:
    """No line of either is lost."""
    lines = kept.rstrip().splitlines()
    have = {line.strip() for line in lines}
    return (
        "\n".join([*lines, *(line for line in other.splitlines() if line.strip() not in {"", *have})]) + "\n"
    )


def merges(skills: Mapping[str, str]) -> Iterator[Suggestion]:
    for kept, other in combinations(sorted(skills), 2):
        if likeness(skills[kept], skills[other]) >= _ALIKE:
            yield Suggestion(
                kind=ProposalKind.MERGE,
                title=f'Merge the skill "{other}" into "{kept}", which says much the same.',
                body=merged(skills[kept], skills[other]),
                subjects=(kept, other),
                key=f"merge {kept} {other}",
            )


def rules_from_corrections(items: Iterable[Item], settings: Settings) -> Iterator[Suggestion]:
    """Where the operator has corrected three items of one sender in the same way."""
    corrected: defaultdict[tuple[str, Action], list[Item]] = defaultdict(list)
    for item in items:
        for action in {correction.action for correction in in_force(item.corrections)}:
            if item.lead.sender and not item.lead.finding.capped and not item.lead.finding.from_operator:
                corrected[item.lead.sender, action].append(item)
    for (sender, action), alike in sorted(corrected.items()):
        if len(alike) < _REPEATED:
            continue
        who, ids = one_line(sender, 80), ", ".join(item.id for item in alike[:10])
        if action is Action.DUE and sender not in settings.critical_senders:
            title = f"You set the date of {len(alike)} items from {who} yourself. Make it a critical sender."
            body = f"The rules miss its deadlines ({ids}). If you accept, all its mail is act."
            yield Suggestion(
                kind=ProposalKind.RULE, title=title, body=body, subjects=(sender,), key=f"critical {sender}"
            )
        elif action is Action.NOT_IMPORTANT:
            rules = ", ".join(sorted({item.lead.finding.rule_id for item in alike}))
            yield Suggestion(
                kind=ProposalKind.RULE,
                title=f"You called {len(alike)} items from {who} not important. Narrow the rule.",
                body=f"Raised from {who} by: {rules} ({ids}). Rules of your own are in config/rules.",
                command=f"cos why {alike[0].id}",
                key=f"noisy {sender}",
            )
