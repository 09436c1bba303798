"""The bulletin of immigration and legal dates. Their items are the memory domain's, or the mail's."""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from typing import ClassVar

from rules.cadence import Every
from rules.day_wording import spelt
from rules.immigration.documents import PASSPORT, STAYS, answers_where, other_documents, papers
from rules.life.overview import Line, Part, by_day, coming, monthly, months, parts, shortened
from rules.life.snapshot import Interest, Snapshot, SnapshotEnvelope
from rules.life.surveyor import SnapshotSurveyor
from rules.memory.fact import MEMORY, Fact, Role
from rules.records.base import Notice
from rules.records.publication import PublishedItem
from rules.records.survey import Bulletin, Survey

IMMIGRATION = "immigration"
_HEADING = "Immigration and legal"
_REASONS = frozenset({"immigration", "document_expiry", "legal_notice"})
_LAST_STEPS = 2  # past milestones in a bulletin


def _concerns(fact: Fact) -> bool:
    return fact.domain != "admin" or fact.is_legal or answers_where(fact)


def _came_by_mail(item: PublishedItem) -> bool:
    return item.domain != MEMORY and not _REASONS.isdisjoint(item.reasons)


INTEREST = Interest(IMMIGRATION, ledgers=(IMMIGRATION, "legal", "admin"), fact=_concerns, item=_came_by_mail)


class ImmigrationSurveyor(SnapshotSurveyor):
    domain = IMMIGRATION
    version = "immigration-v1"
    rules: ClassVar[Mapping[str, str]] = {}

    def look(self, envelope: SnapshotEnvelope, today: date) -> Survey:
        snapshot = envelope.content
        return Survey(
            day=today,
            bulletins=tuple(self._bulletins(snapshot, today)),
            questions=tuple(self._questions(snapshot, today)),
        )

    def overview(self, snapshot: Snapshot, today: date) -> list[Part]:
        return parts(
            {
                "Ahead": _ahead(snapshot, today),
                "Passed": _behind(snapshot, today),
                "Documents": _documents(snapshot),
                "Questions": (Line(text=each.text) for each in self._questions(snapshot, today)),
            }
        )

    def _bulletins(self, snapshot: Snapshot, today: date) -> Iterator[Bulletin]:
        """What was typed in a period is no news in it, so the first bulletin comes with the next."""
        begun = min(map(self.noted_on, snapshot.facts), default=date.max)
        horizons, monday = self.settings.horizons, Every.WEEK.period_start(today)
        near = monday + timedelta(days=6 + min(horizons.legal_reminders, default=horizons.legal_act))
        ahead = _ahead(snapshot, today)
        if not ahead:
            return
        lines = [*ahead, *(f"Passed: {each}" for each in _behind(snapshot, today)[-_LAST_STEPS:])]
        lines += _documents(snapshot)
        if not any(each.day and each.day <= near for each in ahead):
            yield from (monthly(IMMIGRATION, _HEADING, lines, day) for day in months(today) if begun < day)
        elif begun < monday:
            yield Bulletin(
                key=f"{IMMIGRATION} {monday}",
                heading=_HEADING,
                lines=shortened(lines, IMMIGRATION),
                first_day=monday,
                last_day=monday + timedelta(days=6),
                once=True,
            )

    def _questions(self, snapshot: Snapshot, today: date) -> Iterator[Notice]:
        held = papers(snapshot.facts)
        passports = {each.holder.casefold(): each for each in held if each.kind == PASSPORT}
        for paper in held:
            if not (paper.expires and paper.fact) or paper.expires < today:
                continue
            passport = passports.get(paper.holder.casefold())
            if paper.kind in STAYS and passport and passport.expires and passport.expires < paper.expires:
                text = (
                    f"As recorded, {passport.name} expires on {spelt(passport.expires)}, before {paper.name} "
                    f"does on {spelt(paper.expires)}. Are both dates right?"
                )
                yield Notice(code="immigration_passport_first", text=text)
            if not paper.place and self.noted_on(paper.fact) < today.replace(day=1):
                yield Notice(code="immigration_no_place", text=paper.where)


def _ahead(snapshot: Snapshot, today: date) -> list[Line]:
    mailed = (Line(text=each.title, day=each.day, id=each.id) for each in snapshot.items)
    return by_day([*coming(snapshot.facts, today), *mailed])


def _behind(snapshot: Snapshot, today: date) -> list[Line]:
    return by_day(
        Line(text=fact.subject or fact.statement, day=max(dated.days), id=fact.fact_id)
        for fact in snapshot.facts
        for dated in fact.dates[-1:]
        if dated.role is not Role.YEARLY and max(dated.days) < today
    )


def _documents(snapshot: Snapshot) -> list[Line]:
    places = {each.name[0].upper() + each.name[1:]: each.place for each in papers(snapshot.facts)}
    places |= other_documents(snapshot.facts)
    return [Line(text=f"{name}: {place or 'no place recorded'}") for name, place in places.items()]
