"""The parts of a decision, as people write one down."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rules.life.wording import any_of

DECISIONS = "decisions"

_DECIDED = re.compile(
    r"\b(?:(?:i|we)(?:['’]ve| have)?(?: \w+ly| also| just)? (?:decided|chose|chosen)"
    r"|(?:habe|haben) (?:mich |uns )?entschieden|(?:j['’]ai|avons) décidé|decidí|(?:he|hemos) decidido)\b"
    r"|^(?:decided|chose|decision\b|entscheidung\b|décision\b|decisión\b)",
    re.IGNORECASE,
)
_OUTCOME = re.compile(
    r"^(?:the )?(?:outcome|ergebnis|résultat|resultado)\b(?P<about>[^:]{0,120}):"
    r"|^(?:the )?outcome (?P<told>(?:of|for) .{1,120}?) (?:is|was)\b",
    re.IGNORECASE,
)
_REVIEW = (
    r"(?:^|[.,;:(–-] ?|\b(?:and|but|will|to be)\s|['’]ll\s)"
    r"(?:review|revisit|reconsider|reassess|überprüf|à revoir|revoir|revisar)\w*"
    r"(?: (?:it|this|that|again|the|my|our|decision|choice|date"
    r"|is|on|by|in|at|around|next|am|im|le|el|en))*:? ?"
)
_REVIEW_AHEAD = re.compile(_REVIEW + "$", re.IGNORECASE)
_MARKS = {
    "alternatives": any_of(
        """alternative, alternatives, other option, other options, instead of, rather than, also considered,
        alternativen, anstatt, statt, au lieu de, plutôt que, alternativa*, en lugar de, en vez de"""
    ),
    "assumptions": any_of(
        """assumption*, assuming, assumes, i assume, we assume, on the assumption, annahme*, angenommen,
        hypothèse*, en supposant, supuesto*, suponiendo"""
    ),
    "reasons": any_of("because, weil, parce que, porque"),
    "review": re.compile(_REVIEW, re.IGNORECASE),
}
_LEAD_IN = re.compile(r"^(?:\s*(?:that|is|was|are|were|considered|que)\b|\s*:)*", re.IGNORECASE)
_DANGLING = re.compile(r"(?:[\s.,;:(]|\b(?:and|but|the|my|our|i|we)\b)+$", re.IGNORECASE)


class Reasoning(NamedTuple):
    choice: str
    alternatives: tuple[str, ...]
    assumptions: tuple[str, ...]
    reasons: tuple[str, ...]


def outcome_of(statement: str) -> tuple[str, str] | None:
    """The words that name the decision, and what came of it; or None, if it is no outcome."""
    match = _OUTCOME.match(statement)
    return (match["about"] or match["told"] or "", statement[match.end() :].strip()) if match else None


def is_about_a_decision(statement: str, domain: str) -> bool:
    """Other ledgers hold decisions too: "I decided to change banks" is filed under finance."""
    return domain == DECISIONS or bool(_DECIDED.search(statement) or _OUTCOME.match(statement))


def asks_for_review(before: str) -> bool:
    """Whether a date that follows this text is the day of the review."""
    return bool(_REVIEW_AHEAD.search(before)) and not _OUTCOME.match(before)


def is_reasoning(before: str) -> bool:
    """Whether a date that follows this text belongs to an alternative, an assumption or an outcome."""
    sentence = before.rpartition(". ")[2]
    return bool(
        _OUTCOME.match(before)
        or any(_MARKS[each].search(sentence) for each in ("alternatives", "assumptions"))
    )


def reasoning_in(statement: str) -> Reasoning:
    marks = sorted(
        (*match.span(), name) for name, each in _MARKS.items() for match in each.finditer(statement)
    )
    marks = [each for each in marks if each[0] > 0]
    found: dict[str, list[str]] = {name: [] for name in _MARKS}
    ends = [*(start for start, _, _ in marks), len(statement)]
    for (_, start, name), end in zip(marks, ends[1:], strict=True):
        pieces = _LEAD_IN.sub("", statement[start:end]).split(";")
        found[name] += filter(None, map(_trimmed, pieces))
    return Reasoning(
        _trimmed(statement[: ends[0]]) or statement,
        *(tuple(found[name]) for name in ("alternatives", "assumptions", "reasons")),
    )


def _trimmed(text: str) -> str:
    return _DANGLING.sub("", text).strip()


def statement_of(
    choice: str, alternatives: Sequence[str], assumptions: Sequence[str], review: str | None
) -> str:
    """As a person would write it, so that one reader serves typed and spoken decisions."""
    listed = {"Alternatives": alternatives, "Assumptions": assumptions, "Review": [review or ""]}
    said = {
        label: "; ".join(filter(None, (each.strip(" .") for each in own))) for label, own in listed.items()
    }
    return (
        ". ".join([choice.rstrip(" ."), *(f"{label}: {text}" for label, text in said.items() if text)]) + "."
    )
