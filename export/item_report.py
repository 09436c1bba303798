"""Items as `cos items` and `cos why` print them."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime
from typing import Any, NamedTuple

from rules.enrichment.labels import SECOND_LOOK, SECOND_LOOK_PURPOSE
from rules.items.corrections import in_force
from rules.items.evidence import Evidence
from rules.items.item import Item, State
from rules.plain_text import one_line
from rules.records.correction import Action, Correction
from rules.records.finding import Kind, Match

_Describe = Callable[[str], str]  # from a rule's id to its purpose

_HEADINGS = {
    "act": "ACT",
    "review": "REVIEW",
    State.UPCOMING: "UPCOMING",
    State.SNOOZED: "SNOOZED",
    State.DORMANT: "ASKED BY YOU",
    State.CLOSED: "CLOSED",
    State.DONE: "DONE",
    State.DISMISSED: "NOT IMPORTANT",
    State.AGED: "AGED OUT",
}
_ACTIONS = {
    Action.DONE: "marked it done",
    Action.SNOOZE: "snoozed it until {day}",
    Action.DUE: "gave it the date {day}",
    Action.NOT_IMPORTANT: "marked it not important",
    Action.ALWAYS: "asked always to be told of this sender",
    Action.REOPEN: "reopened it",
    Action.UNDO: "undid the correction before",
}


class _Step(NamedTuple):
    at: datetime
    event: str
    text: str
    sentence: str = ""


def listing(items: Sequence[Item], at: datetime) -> str:
    lines = [_as_of(at)]
    for heading in _HEADINGS.values():
        if under := [item for item in items if _heading(item) == heading]:
            lines += ["", heading, *(f"  {item.id}  {_summary(item, at.date())}" for item in under)]
    return "\n".join([*lines, "", "For the story of one, run: cos why ID" if items else "Nothing is open."])


def standing_of(item: Item) -> str:
    """Such as "at act, because its date is 3 days away"."""
    state = f"at {item.visibility}" if item.state is State.OPEN else _heading(item).lower()
    return f"{state}, because {item.because}"


def what_was_done(correction: Correction) -> str:
    return _ACTIONS[correction.action].format(day=correction.day)


def explanation(item: Item, describe: _Describe, at: datetime) -> str:
    lines = [f"{item.id}  {_summary(item, at.date())}", f"It is {standing_of(item)}. {_as_of(at)}"]
    lines += [item.horizon] * bool(item.horizon)
    is_withheld = item.kind is Kind.LEGAL and not any(match.sentence for match in _matches(item))
    if item.due_text and not is_withheld:
        lines.append(f'Its date was read from "{one_line(item.due_text)}".')
    lines += map(one_line, item.remarks)
    if item.aliases:
        lines.append(f"It also answers to: {', '.join(item.aliases)}")
    lines += ["", "RULES"]
    for match in _matches(item):
        lines.append(f"  {match.rule_id}: {_purpose(match, describe)}")
        lines += [f"    > {one_line(match.sentence, 400)}"] * bool(match.sentence)
    if is_withheld:
        lines.append("  No sentence is shown, because the text of identity mail is never stored.")
    lines += ["", "HISTORY"]
    for step in _history(item):
        lines.append(f"  {step.at.astimezone(at.tzinfo):%Y-%m-%d %H:%M}  {step.text}")
        lines += [f"    > {one_line(step.sentence, 400)}"] * bool(step.sentence)
    return "\n".join(lines)


def item_row(item: Item) -> dict[str, Any]:
    """The fields of an item in latest.json, and its state."""
    return {
        "id": item.id,
        "aliases": item.aliases,
        "domain": item.domain,
        "kind": item.kind,
        "state": item.state,
        "visibility": item.visibility,
        "because": item.because,
        "title": item.title,
        "due": item.due,
        "due_candidates": item.due_candidates,
        "happens_on": item.happens_on,
        "starts": item.starts and f"{item.starts:%H:%M}",
        "amount": None if item.amount is None else f"{item.amount:f}",
        "currency": item.currency,
        "reasons": item.reasons,
        "remarks": item.remarks,
        "snoozed_until": item.snoozed_until,
        "sources": [piece.finding.source_citation.model_dump(mode="json") for piece in item.evidence],
    }


def explanation_row(item: Item, describe: _Describe, at: datetime) -> dict[str, Any]:
    return item_row(item) | {
        "as_of": at.isoformat(),
        "due_text": item.due_text,
        "rules": [
            {"rule": match.rule_id, "purpose": _purpose(match, describe), "sentence": match.sentence}
            for match in _matches(item)
        ],
        "history": [step._asdict() | {"at": step.at.isoformat()} for step in _history(item)],
    }


def _heading(item: Item) -> str:
    return _HEADINGS[item.visibility if item.state is State.OPEN else item.state]


def _as_of(at: datetime) -> str:
    return f"As of {at:%Y-%m-%d %H:%M %Z}."


def _summary(item: Item, today: date) -> str:
    parts = [one_line(item.title, 120)]
    if item.amount is not None:
        parts.append(f"{item.amount:f} {item.currency or ''}".rstrip())
    if item.deadline and not item.is_appearance:
        past = item.deadline < today
        days = " or ".join(map(str, [item.due] if item.due else item.due_candidates))
        parts.append(f"{'was due' if past else 'due'} {days}")
        parts += ["no receipt seen"] * (
            past and item.is_live and item.kind is Kind.BILL and "possibly_paid" not in item.reasons
        )
    elif item.happens_on:
        parts.append(f"on {item.happens_on}" + (f" at {item.starts:%H:%M}" if item.starts else ""))
    parts += ["possibly paid"] * ("possibly_paid" in item.reasons)
    parts += [f"snoozed until {item.snoozed_until}"] * bool(item.snoozed_until)
    return ", ".join(parts)


def _purpose(match: Match, describe: _Describe) -> str:
    return SECOND_LOOK_PURPOSE if match.rule_id == SECOND_LOOK else describe(match.rule_id)


def _matches(item: Item) -> Sequence[Match]:
    finding = item.lead.finding
    return finding.matched_evidence or [Match(rule_id=finding.rule_id)]


def _history(item: Item) -> list[_Step]:
    """In the order in which cos learnt of things, which is the order in which they took effect."""
    steps = [((piece.sequence, 0), _message_step(piece, item)) for piece in item.evidence]
    steps += [(_when_made(each, item), step) for each, step in _correction_steps(item)]
    return [step for _, step in sorted(steps, key=lambda pair: pair[0])]


def _when_made(correction: Correction, item: Item) -> tuple[int, int]:
    if correction.sequence is not None:
        return correction.sequence, 1
    return max(
        (piece.sequence for piece in item.evidence if piece.recorded_at <= correction.at), default=0
    ), 1


def _message_step(piece: Evidence, item: Item) -> _Step:
    finding = piece.finding
    sender = piece.sender or finding.source_citation.sender_name
    party = f"To {', '.join(finding.recipients[:3])}" if finding.kind is Kind.SENT else f"From {sender}"
    notes = [finding.rule_id, *["found by the history scan"] * piece.historical]
    notes += ["this closed it"] * (piece is item.closed_by)
    text = f'{one_line(party)}: "{one_line(finding.source_citation.subject, 120)}" ({"; ".join(notes)})'
    sentence = next((match.sentence for match in finding.matched_evidence), "")
    return _Step(piece.dated, "message", text, "" if piece is item.lead else sentence)


def _correction_steps(item: Item) -> Iterator[tuple[Correction, _Step]]:
    standing = in_force(item.corrections)
    for each in item.corrections:
        undone = each.action is not Action.UNDO and not any(each is other for other in standing)
        notes = [f"by {each.via}"] * (each.via != "cli") + ["since undone"] * undone
        text = f"You {what_was_done(each)}" + (f" ({'; '.join(notes)})" if notes else "")
        yield each, _Step(each.at, each.action, text)
