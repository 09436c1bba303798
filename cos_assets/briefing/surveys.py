"""What the domains' latest surveys add to one brief, whether those domains ran for it or rested."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from cos_assets.briefing.account import Account
from cos_assets.children.task import Task
from cos_assets.domains.declaration import Domain
from resources.item_store import ItemStore
from resources.surveys import latest_survey
from rules.items.evidence import Evidence
from rules.items.folded import Folded
from rules.items.item import Item
from rules.items.restating import changes, last_words, withdrawals
from rules.items.witnessing import testimony
from rules.memory.questions import DomainNotice
from rules.records.base import Notice
from rules.records.correction import Correction
from rules.records.finding import Finding
from rules.records.survey import Bulletin, Survey


class Surveys:
    def __init__(self, task: Task, domains: Sequence[Domain], accounts: Sequence[Account]) -> None:
        self._run, self._zone = task.run, task.settings.zone
        self._today = task.run.at.astimezone(self._zone).date()
        found = {domain.name: latest_survey(task.home, domain.name) for domain in domains}
        self._verified = {name: survey for name, survey in found.items() if survey}
        self._domains = domains
        self._bulletins = {name: survey.bulletins if survey else () for name, survey in found.items()}
        self._unverified = {
            each.domain.name: survey for each in accounts if (survey := each.unverified_survey())
        }

    @property
    def diary_through(self) -> date | None:
        return max(filter(None, (each.diary_through for each in self._verified.values())), default=None)

    @property
    def questions(self) -> list[Notice]:
        return [
            DomainNotice(code=each.code, text=each.text, domain=name)
            for name, survey in self._verified.items()
            for each in survey.questions
        ]

    def record(self, store: ItemStore, sequence: int) -> None:
        """The news comes first, since a witness may bear on it."""
        at, surveys = self._run.at, (self._verified | self._unverified).values()
        known = store.last_words([each.series for survey in surveys for each in survey.findings], self._today)
        store.record([(each, False) for each in self.news(known)], sequence, at)
        witnessed = store.for_testimony(self._verified.values(), at)
        store.record([(each, False) for each in self.testimony(witnessed)], sequence, at)

    def news(self, evidence: Sequence[Evidence]) -> Iterator[Finding]:
        """A survey that no verifier has passed may raise a matter, and never withdraws one."""
        known = last_words(evidence)
        for name, survey in (self._verified | self._unverified).items():
            yield from changes(survey.findings, known)
            if name not in self._unverified:
                yield from withdrawals(survey.findings, known, f"{name} ")

    def testimony(self, evidence: Sequence[Evidence]) -> Iterator[Finding]:
        for name, survey in self._verified.items():
            yield from testimony(name, survey, evidence, self._run.at, self._zone)

    def take_fold(self, items: Sequence[Item], corrections: Sequence[Correction], last_brief: int) -> None:
        """Adds the bulletins that the domains make of this brief's own items."""
        witnesses = [each for survey in self._verified.values() for each in survey.witnesses]
        for domain in self._domains:
            if domain.bulletins:
                survey = self._verified.get(domain.name) or Survey(day=self._today)
                folded = Folded(self._today, last_brief, items, corrections, witnesses, survey)
                by_key = {each.key: each for each in (*survey.bulletins, *domain.bulletins(folded))}
                self._bulletins[domain.name] = tuple(sorted(by_key.values(), key=lambda each: each.last_day))

    def bulletins(self, told: Mapping[str, date]) -> tuple[dict[str, list[Bulletin]], dict[str, date]]:
        """Today's, by domain; and the day on which each that is told only once was first told."""
        today, first_told = self._today, {}
        due: dict[str, list[Bulletin]] = {}
        for name, bulletins in self._bulletins.items():
            for bulletin in bulletins:
                key = f"{name} {bulletin.key}"
                if not (bulletin.lines and bulletin.first_day <= today <= bulletin.last_day):
                    continue
                if bulletin.once:
                    first_told[key] = told.get(key, today)
                if first_told.get(key, today) == today:
                    due.setdefault(name, []).append(bulletin)
        return due, first_told
