"""Evidence and corrections in, items out. The same inputs always give the same items."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from rules.email.boundary import is_work, mentions_work
from rules.horizons import DEADLINE_KINDS
from rules.items.bank_lines import BANK_LINE
from rules.items.corrections import CorrectionIndex, came_after
from rules.items.disagreeing import DISAGREEMENT, disagreement
from rules.items.evidence import Evidence
from rules.items.grouping import group
from rules.items.item import Item, State
from rules.items.matter import Matter
from rules.items.merging import CALENDAR_EVENT
from rules.items.overruling import Overruling
from rules.items.placing import Place, Placing
from rules.plain_text import one_line
from rules.records.base import Visibility
from rules.records.correction import Action, Correction
from rules.records.finding import Finding, Kind, Payment
from rules.records.settings import Settings, Work

_HINTS = {
    Payment.PARTIAL: "a part payment was seen",
    Payment.SCHEDULED: "a payment was scheduled",
    Payment.REFUND: "a refund was seen",
}
_DATE_REASONS = frozenset({"date_not_read", "ambiguous_date"})


def fold(
    evidence: Sequence[Evidence],
    corrections: Sequence[Correction],
    settings: Settings,
    at: datetime,
    briefs: Sequence[datetime] = (),
    citing: str | None = None,
) -> list[Item]:
    """Every item there has ever been, the most pressing first.

    Evidence and corrections are in ledger order. `briefs` holds the instants of those published so far.
    `citing` keeps only the items that cite the piece with that id.
    """
    # A finding recorded again, as when the verifier raised an unverified one, replaces the first.
    latest = {piece.finding.finding_id: piece for piece in evidence}
    current = [piece for piece in latest.values() if counts(piece.finding, settings)]
    index = CorrectionIndex(corrections)
    matters = group(current, index, watches(current, index))
    return Folding.of(current, index, settings, at, briefs).items(matters, citing)


def counts(finding: Finding, settings: Settings) -> bool:
    hidden = finding.inferred and not settings.features.model_labels_visible
    return not (hidden or finding.is_blocked or _is_work(finding, settings.work))


def watched_senders(evidence: Iterable[Evidence], corrections: Iterable[Correction]) -> set[str]:
    """Those of whom the operator said "always tell me"."""
    return set(watches(evidence, CorrectionIndex(corrections)))


def watches(evidence: Iterable[Evidence], index: CorrectionIndex) -> dict[str, Correction]:
    always = index.standing(Action.ALWAYS)
    return {
        party: always[piece.item_id]
        for piece in evidence
        if piece.item_id in always
        for party in piece.correspondents
    }


def _muted(evidence: Sequence[Evidence], index: CorrectionIndex) -> dict[tuple[str, str], Correction]:
    """The sender and rule of each item that the operator called not important."""
    dismissed, watched = index.standing(Action.NOT_IMPORTANT), watches(evidence, index)
    return {
        (piece.sender, piece.finding.rule_id): dismissed[piece.item_id]
        for piece in evidence
        if piece.item_id in dismissed and piece.sender not in watched and not piece.finding.capped
    }


def _is_work(finding: Finding, work: Work) -> bool:
    """The boundary can be drawn wider after mail was stored."""
    if not (work.domains or work.addresses or work.terms):
        return False
    cited = finding.source_citation
    words = [cited.subject, cited.sender_name, *(match.sentence for match in finding.matched_evidence)]
    people = (cited.sender, *finding.recipients)
    return any(is_work(address, work) for address in people) or mentions_work("\n".join(words), work)


def _pressing_first(item: Item) -> tuple[bool, bool, date, float, str]:
    # What is demanded with no date is as pressing as what is due on the day it was written.
    undated = item.lead.dated.date() if item.visibility is Visibility.ACT else date.max
    day = item.deadline or item.happens_on or undated
    inferred = item.lead.finding.inferred
    return inferred, item.visibility is not Visibility.ACT, day, -item.lead.dated.timestamp(), item.id


@dataclass(frozen=True)
class Folding:
    """From matters to items, as of one instant."""

    settings: Settings
    at: datetime
    brief_days: Sequence[date]
    corrections: CorrectionIndex
    muted: dict[tuple[str, str], Correction]

    @classmethod
    def of(
        cls,
        evidence: Sequence[Evidence],
        corrections: CorrectionIndex,
        settings: Settings,
        at: datetime,
        briefs: Sequence[datetime],
    ) -> "Folding":
        """Of `evidence`, only the pieces that have corrections matter here."""
        zone = settings.zone
        days = sorted({moment.astimezone(zone).date() for moment in briefs})
        return cls(settings, at, days, corrections, _muted(evidence, corrections))

    def items(self, matters: Iterable[Matter], citing: str | None = None) -> list[Item]:
        wanted = (
            matter
            for matter in matters
            if citing is None or any(each.item_id == citing for each in (*matter.everything, *_named(matter)))
        )
        return sorted(map(self.item, wanted), key=_pressing_first)

    def is_over(self, matter: Matter) -> bool:
        """Whether time alone can never bring it back. Being like a dismissed item is not enough for that."""
        item = replace(self, muted={}).item(matter)
        return not (item.is_live or item.state is State.DORMANT)

    def item(self, matter: Matter) -> Item:
        first, *younger = sorted(
            _named(matter), key=lambda piece: (piece.sequence, piece.dated, piece.item_id)
        )
        own = self.corrections.of([piece.item_id for piece in (first, *younger)])
        overruling = Overruling(matter, own)
        given = overruling.given_date
        placing = self._placing(matter, given)
        place = placing.place()
        place = overruling.place(
            place, self._dismissed_like(matter, place), placing.today, self.settings.horizons
        )
        dated = matter.dated_by or matter.last.finding
        # A vague follow-up must not take the title and the reasons from the bill itself.
        lead = max(
            reversed(matter.raised_by),
            key=lambda each: (each.finding.urgent, each.finding.kind is matter.kind),
        )
        hinted = matter.possibly_paid and not matter.closed_by
        reasons = [*lead.finding.reason_codes, place.reason, "possibly_paid" if hinted else ""]
        differ = "" if given or not matter.echoes else disagreement(matter)
        reasons += [DISAGREEMENT] * bool(differ)
        hidden = _DATE_REASONS if given or dated.due else frozenset()
        happens_on = matter.newest(lambda finding: finding.happens_on)
        return Item(
            id=first.item_id,
            aliases=tuple(piece.item_id for piece in younger),
            handle=first.handle,
            domain=first.finding.domain,
            kind=placing.kind,
            state=place.state,
            visibility=place.visibility,
            because=place.because,
            title=_title(matter, lead),
            due=given.day if given else dated.due,
            due_candidates=() if given else dated.due_candidates,
            due_text="" if given else dated.due_text,
            happens_on=happens_on,
            amount=matter.amount if matter.kind is not Kind.PAYMENT else None,
            currency=matter.currency if matter.kind is not Kind.PAYMENT else None,
            reasons=tuple(dict.fromkeys(code for code in reasons if code and code not in hidden)),
            remarks=tuple(
                dict.fromkeys(filter(None, (differ, _news(matter, lead), *_remarks(matter, given))))
            ),
            long_overdue=placing.long_overdue,
            snoozed_until=overruling.snoozed_until if place.state is State.SNOOZED else None,
            lead=lead,
            closed_by=matter.closed_by if place.state is State.CLOSED else None,
            evidence=tuple(matter.everything),
            corrections=own,
            horizon=place.horizon,
            starts=None if differ else _starts(matter, happens_on),
        )

    def _placing(self, matter: Matter, given: Correction | None) -> Placing:
        recent = timedelta(days=self.settings.horizons.long_overdue)
        urgent = any(
            piece.finding.urgent
            and (given is None or came_after(piece, given))
            # What was urgent in an old letter says nothing about today; its date does.
            and not (piece.historical and piece.recorded_at - piece.dated > recent)
            for piece in matter.raised_by
        )
        kind = Kind.TASK if given and matter.kind not in DEADLINE_KINDS else matter.kind
        deadline = given.day if given else matter.deadline
        return Placing(matter, kind, deadline, urgent, self.settings, self.at, self.brief_days)

    def _dismissed_like(self, matter: Matter, place: Place) -> str | None:
        """Later mail of a dismissed sort is a note; but never money, law, a date, or anything at act."""
        last = matter.last
        correction = self.muted.get((last.sender, last.finding.rule_id))
        harmless = matter.kind in (Kind.EVENT, Kind.ATTACHMENT, Kind.PAYMENT) and not matter.deadline
        if correction and harmless and place.visibility is Visibility.REVIEW and came_after(last, correction):
            return correction.item_id
        return None


def _named(matter: Matter) -> list[Evidence]:
    """Every piece whose id the operator may know the item by. A crossed reminder may have been seen first."""
    shown = [piece for piece in matter.related if piece.finding.kind is matter.kind is not Kind.NOTE]
    echoed = [
        piece for echo in matter.echoes for piece in echo.raised_by if piece.finding.rule_id != CALENDAR_EVENT
    ]
    return matter.raised_by + shown + echoed


def _title(matter: Matter, lead: Evidence) -> str:
    if matter.kind is not Kind.SENT:
        return lead.finding.title
    recipients = ", ".join(lead.finding.recipients[:2]) or "a reply"
    return f"Waiting on {recipients}: {lead.finding.source_citation.subject}"


def _starts(matter: Matter, day: date | None) -> time | None:
    """Only the newest word counts: mail that gives no clear day and time may have changed it."""
    last = matter.last.finding
    return last.starts if last.happens_on == day else None


def _news(matter: Matter, lead: Evidence) -> str:
    """No mail ends a legal item, so a vague follow-up, which may call it off, has to be seen."""
    if matter.kind is not Kind.LEGAL or matter.last.dated <= lead.dated or not matter.last.sender:
        return ""
    return f'Newer mail about it: "{one_line(matter.last.finding.source_citation.subject, 80)}".'


def _remarks(matter: Matter, given: Correction | None) -> Iterator[str]:
    last = matter.last.finding
    if given:
        yield "You gave this date."
    if last.capped or not (given or (matter.deadline and not last.deadline)):
        yield from last.remarks
    elif not given:
        yield from matter.newest(lambda finding: finding.remarks if finding.deadline else None) or ()
    if matter.disputed and not matter.closed_by:
        yield "You reopened this."
    elif matter.reopened:
        yield "Open again: this came after the receipt."
    for hint in [] if matter.closed_by else matter.possibly_paid[-1:]:
        record = "a bank line" if hint.finding.rule_id == BANK_LINE else "a receipt"
        seen = _HINTS.get(
            hint.finding.payment or Payment.PARTIAL, f"{record} was seen that does not prove it"
        )
        yield f"Possibly paid: {seen}."
