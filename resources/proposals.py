"""The one review queue. A proposal changes nothing until the operator accepts it."""

from contextlib import suppress
from datetime import datetime
from typing import Literal

from filelock import FileLock

from resources.config import load_config, read_typed_text, set_values
from resources.files import write_atomically
from resources.home import Home
from resources.inbox import Inbox
from resources.item_store import ItemStore
from resources.ledger import Ledger
from rules.email.redaction import first_secret
from rules.errors import InputError
from rules.plain_text import one_line, printable
from rules.proposals import (
    SKILL_NAME,
    Decision,
    ProposalKind,
    Proposed,
    Suggestion,
    duplicated,
    merged,
    merges,
    rules_from_corrections,
)
from rules.records.base import Notice
from rules.records.inbox import EntryKind

LONGEST_SKILL = 20_000  # characters


def skills(home: Home) -> dict[str, str]:
    """The operator's written procedures, by name. They are plain Markdown, and nothing runs them."""
    found = {}
    for path in sorted(home.skills.glob("*.md")):
        with suppress(OSError):
            found[path.stem] = read_typed_text(path)
    return found


def skill_suggestion(name: str, text: str) -> Suggestion:
    text = printable(text).strip()
    if not SKILL_NAME.fullmatch(name):
        raise InputError("A skill's name has up to 40 small letters, digits, hyphens or underscores.")
    if not 0 < len(text) <= LONGEST_SKILL:
        raise InputError(f"A skill has from 1 to {LONGEST_SKILL:,} characters. Nothing was proposed.")
    if (kind := first_secret(text)) and kind != "a link":
        raise InputError(f"The skill seems to hold {kind}. Nothing was proposed. Take it out, and try again.")
    title = f'Add the skill "{name}": {one_line(text.splitlines()[0].lstrip("# "), 100)}'
    return Suggestion(kind=ProposalKind.SKILL, title=title, body=text + "\n", subjects=(name,))


class Proposals:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._proposed = Ledger(home.ledger("proposals"), Proposed)
        self._decisions = Ledger(home.ledger("proposals"), Decision)
        self._lock = FileLock(home.lock("proposals"), mode=0o600)

    def every(self) -> list[tuple[Proposed, Decision | None]]:
        decisions = {decision.decided: decision for decision in self._decisions}
        return [(each, decisions.get(each.proposal_id)) for each in self._proposed]

    def named(self, typed_id: str) -> tuple[Proposed, Decision | None]:
        wanted = typed_id.strip().strip("[]()#.,:").lower()
        for proposed, decision in self.every():
            if proposed.proposal_id in (wanted, f"p{wanted}"):
                return proposed, decision
        raise InputError(f'There is no proposal "{one_line(typed_id, 40)}". Run: cos proposals list --all')

    def submit(self, suggestion: Suggestion, at: datetime, via: str) -> Proposed | None:
        """None if its key has been proposed before. One that only resembles another is tagged, and kept."""
        with self._lock:
            earlier = list(self._proposed)
            if suggestion.key and any(each.suggestion.key == suggestion.key for each in earlier):
                return None
            proposed = Proposed(
                proposal_id=f"p{max((int(each.proposal_id[1:]) for each in earlier), default=0) + 1}",
                at=at,
                via=via,
                suggestion=suggestion,
                duplicate_of=duplicated(suggestion, earlier, skills(self._home)),
            )
            self._proposed.append(proposed)
        details = [f"A duplicate of {proposed.duplicate_of}."] * bool(proposed.duplicate_of)
        details.append(f"To review it, run: cos proposals show {proposed.proposal_id}")
        notice = Notice(code=f"proposal_{suggestion.kind}", text=suggestion.title)
        domain = "email" if suggestion.kind is ProposalKind.RULE else ""  # it names a sender
        Inbox(self._home).deliver(
            at, EntryKind.PROPOSAL, notice, details, key=_inbox_key(proposed), domain=domain
        )
        return proposed

    def scan(self, at: datetime) -> list[Proposed]:
        """Propose rules for repeated corrections, and merges of skills that are nearly the same."""
        settings = load_config(self._home).settings
        found = [
            *rules_from_corrections(ItemStore(self._home).items(settings, at), settings),
            *merges(skills(self._home)),
        ]
        return [proposed for each in found if (proposed := self.submit(each, at, "scan"))]

    def decide(
        self, typed_id: str, verdict: Literal["accepted", "rejected"], at: datetime, reason: str = ""
    ) -> str:
        """Returns what was done, as a sentence."""
        with self._lock:
            proposed, decision = self.named(typed_id)
            if decision and decision.verdict == verdict:
                return f"It was already {verdict}."
            if decision and decision.verdict == "accepted":
                raise InputError("It has been accepted, and rejecting it would undo nothing. Edit config/.")
            done = self._apply(proposed.suggestion) if verdict == "accepted" else "Nothing else was changed."
            self._decisions.append(
                Decision(decided=proposed.proposal_id, verdict=verdict, at=at, reason=reason)
            )
        inbox = Inbox(self._home)
        inbox.ack(
            [each.entry_id for each in inbox.unread() if each.key == _inbox_key(proposed)], at, "proposals"
        )
        return f"{verdict.capitalize()}. {done}"

    def _apply(self, suggestion: Suggestion) -> str:
        home, known, subjects = self._home, skills(self._home), suggestion.subjects
        if suggestion.kind is ProposalKind.SKILL:
            path = home.skill(subjects[0])
            if known.get(subjects[0], suggestion.body) != suggestion.body:
                raise InputError(
                    f"{path} exists, and was not overwritten. Rename it, or reject this proposal."
                )
            write_atomically(path, suggestion.body)
            return f"The skill is in {path}"
        if suggestion.kind is ProposalKind.MERGE:
            if not known.keys() >= set(subjects):
                raise InputError("One of the two skills is gone. Nothing was changed. Reject this proposal.")
            # From the files as they are now, so that an edit made since the proposal survives.
            kept, other = subjects
            write_atomically(home.skill(kept), merged(known[kept], known[other]))
            aside = home.skill(other).rename(home.skill(other).with_suffix(".md.merged"))
            return f"Both are now in {home.skill(kept)}, and the other is kept as {aside.name}"
        if subjects:
            critical = load_config(home).settings.critical_senders
            set_values(home, {"critical_senders": list(dict.fromkeys([*critical, *subjects]))})
            return f"{subjects[0]} is now among critical_senders."
        return "This one is yours to apply." + (f" Run: {suggestion.command}" if suggestion.command else "")


def _inbox_key(proposed: Proposed) -> str:
    return f"proposal {proposed.proposal_id} {proposed.at.isoformat()}"
