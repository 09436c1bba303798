"""The tools for the inbox and the review queue. None of them can make a task or accept a proposal."""

from dataclasses import dataclass
from typing import Any

from export.mcp.desk import Desk, View
from export.mcp.untrusted import marked
from export.mcp.writing import VIA, Writing
from resources.inbox import Inbox
from resources.memory.ledgers import audit
from resources.proposals import Proposals, skill_suggestion, skills
from rules.memory.fact import MEMORY
from rules.records.inbox import InboxEntry

Row = dict[str, Any]


@dataclass(frozen=True)
class InboxTools:
    desk: Desk

    def inbox(self) -> Row:
        """Every unread warning, alert, digest and proposal, newest first.

        One that you may not see has `hidden` set, and no text.
        """
        view = self.desk.view()
        return {"unread": [_row(entry, view) for entry in Inbox(view.home).unread()]}

    def skills(self) -> Row:
        """The procedures that the operator has written or accepted, by name."""
        return {"skills": skills(self.desk.home)}

    def ack_inbox(self, ids: list[str]) -> Row:
        """Mark inbox entries as read, once you have told the operator of them. Nothing is deleted."""
        view = Writing(self.desk).allowed()
        inbox = Inbox(view.home)
        acked = inbox.ack([each for each in ids if not _is_hidden(inbox.entry(each), view)], view.now, VIA)
        for entry_id in acked:
            audit(view.home, view.now, VIA, "ack", entry_id)
        return {"acked": acked, "unread": len(inbox.unread())}

    def propose_skill(self, name: str, text: str) -> Row:
        """Suggest a procedure worth keeping, in Markdown. It waits until the operator accepts it."""
        view = Writing(self.desk).allowed()
        proposed = Proposals(view.home).submit(skill_suggestion(name, text), view.now, VIA)
        assert proposed  # only what has a key is ever turned away
        audit(view.home, view.now, VIA, "propose", proposed.proposal_id)
        return {"id": proposed.proposal_id, "duplicate_of": proposed.duplicate_of}


def _is_hidden(entry: InboxEntry, view: View) -> bool:
    """A fact may have been forgotten since it was parked, so those are left to the other tools."""
    return entry.domain in view.hidden or entry.domain == MEMORY


def _row(entry: InboxEntry, view: View) -> Row:
    if _is_hidden(entry, view):
        return entry.row().model_dump(mode="json", include={"id", "at", "kind"}) | {"hidden": True}
    return marked(entry.row().model_dump(mode="json"))
