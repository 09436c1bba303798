"""The tools that change nothing. Their docstrings are what the assistant is told of them."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from export.item_report import explanation_row, item_row
from export.mcp.desk import Desk, not_found
from export.mcp.untrusted import fenced, marked
from export.memory_report import fact_row
from resources.files import file_sha256
from resources.memory.ledgers import facts_of
from resources.publications import last_publication
from resources.search.store import FACT, PROFILE
from rules.errors import CosError
from rules.items.item import Item
from rules.memory.fact import MEMORY
from rules.memory.questions import Question
from rules.memory.reminders import cited_fact

Row = dict[str, Any]
_LONGEST_RECORD = 20_000  # characters


@dataclass(frozen=True)
class Reading:
    desk: Desk

    def brief(self) -> Row:
        """The latest brief: warnings, what needs action or review, what is coming, and questions.

        If `stale` is true or `coverage_confirmed` is false, say so: something may be missing.
        `hidden` counts entries that you may not see; the brief's own text is given only when it is 0.
        """
        view, latest = self.desk.view(), last_publication(self.desk.home)
        if latest is None:
            raise CosError("No brief has been published yet. The operator can make one with: cos run")
        shown = {each: item for item in view.items for each in (item.id, *item.aliases)}
        items, upcoming = (
            [
                _item_row(shown[item.id], item.model_dump(mode="json", exclude={"links"}))
                for item in part
                if item.id in shown
            ]
            for part in (latest.items, latest.upcoming)
        )
        told = {question.id for question in latest.questions}
        questions = [_question(each) for each in view.questions if each.id in told]
        hidden = len(latest.items) + len(latest.upcoming) + len(told) - len([*items, *upcoming, *questions])
        hidden += len(view.hidden.intersection(latest.bulletins))
        # An emergency brief names findings that are not items yet, so its text can't be checked.
        whole = not (hidden or latest.emergency or "email" in view.hidden)
        path = self.desk.home.export / latest.brief.path
        intact = whole and path.exists() and file_sha256(path) == latest.brief.sha256
        return {
            "published_at": latest.published_at,
            "stale": latest.stale_after < view.now,
            "coverage_confirmed": latest.coverage_confirmed,
            "covered_through": latest.covered_through,
            "emergency": latest.emergency,
            "warnings": [marked(each.model_dump()) for each in latest.warnings],
            "items": items,
            "upcoming": upcoming,
            "questions": questions,
            "hidden": hidden,
            "text": fenced(path.read_text(encoding="utf-8")) if intact else None,
        }

    def open_items(self) -> Row:
        """Every item that is open, upcoming or snoozed, the most pressing first.

        `hidden` counts those that you may not see, so never say that nothing is due unless it is 0.
        """
        view = self.desk.view()
        live = [_item_row(item, item_row(item)) for item in view.items if item.is_live]
        hidden = sum(item.is_live for item in view.every_item) - len(live)
        return {"as_of": view.as_of, "items": live, "hidden": hidden}

    def search(self, query: str, limit: Annotated[int, Field(ge=1, le=100)] = 10) -> Row:
        """Search the operator's facts, profile, mail, briefs and model. The best hit comes first.

        It goes by words, and by meaning if that is set up. Pass a `point` hit's id to the provenance tool.
        """
        hits = self.desk.index.search(query, limit, self.desk.view().hidden)
        return {"hits": [_row(hit.kind, hit._asdict()) for hit in hits]}

    def evidence(self, id: str) -> Row:
        """What stands behind an id from another tool.

        For an item: its rule, the sentence that matched and its history. For a search hit or a
        `source_id`: the whole stored record.
        """
        view = self.desk.view()
        if item := view.item(id.removeprefix("brief:")):
            describe = partial(self.desk.describe, view.settings, item.domain)
            return _item_row(item, explanation_row(item, describe, view.as_of))
        fact = cited_fact(id)
        found = self.desk.index.document(fact[1] if fact else id.strip(), view.hidden)
        if found is None:
            raise not_found(id)
        if found.kind == FACT:
            return fact_row(facts_of(self.desk.home, found.domain).records[found.id], "current")
        cut = {"text": found.text[:_LONGEST_RECORD], "text_cut": len(found.text) > _LONGEST_RECORD}
        return _row(found.kind, found._asdict() | cut)

    def questions(self) -> Row:
        """What cos would like to ask the operator. None of it blocks anything."""
        return {"questions": [_question(each) for each in self.desk.view().questions]}


def _item_row(item: Item, row: Row) -> Row:
    """An item that began as the operator's note may have been joined by mail, an event or a bank line."""
    pieces = (*item.evidence, *filter(None, [item.closed_by]))
    return _row(item.domain, row) if all(each.finding.domain == MEMORY for each in pieces) else marked(row)


def _row(origin: str, row: Row) -> Row:
    """Only the operator's own words go unmarked."""
    return row if origin in (MEMORY, FACT, PROFILE) else marked(row)


def _question(question: Question) -> Row:
    return _row(MEMORY if question.about else "", question.published().model_dump())
