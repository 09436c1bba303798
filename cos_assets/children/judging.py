"""Applying a domain's rules to stored envelopes, as the rule engine and the verifier each do."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial
from typing import TypeVar

from cos_assets.children.surveying import Surveying
from cos_assets.children.task import Task
from cos_assets.domains import DOMAINS
from resources import layout
from resources.artefacts import Artefact
from resources.steps import Steps
from resources.workers import map_lines
from rules.email.envelope import MailEnvelope
from rules.email.judge import EmailJudge
from rules.pacing import Paced
from rules.records.base import Visibility
from rules.records.envelope import Envelope
from rules.records.finding import Finding
from rules.records.run import Breach
from rules.surveyor import Surveyor

R = TypeVar("R")
_Outcome = Breach | list[tuple[Visibility, R]]


class Judging:
    def __init__(self, task: Task, at: datetime) -> None:
        self._task = task
        self.domain, self._settings = DOMAINS[task.domain], task.settings
        self.judge, self.warnings = self.domain.load_judge(task.settings, task.home.rule_pack(task.domain))
        self._trust = task.contacts.trust(task.home) if self.domain.is_mail else None
        self._today = at.astimezone(task.settings.zone).date()
        self.counts: Counter[str] = Counter(dict.fromkeys(Visibility, 0))
        self.work_breaches: list[Breach] = []

    def finding(self, envelope: Envelope) -> Finding:
        return self._routed(self.judge.judge(envelope, self._today))

    def findings(self, sources: Sequence[Artefact]) -> Iterator[tuple[Envelope, Finding]]:
        """Work mail that got past the collector has no finding. The collector redoes a damaged source."""
        return self._gather(sources, partial(map, self._outcome(_pair)))

    def summaries(
        self, sources: Sequence[Artefact], summarise: Callable[[Envelope, Finding], R]
    ) -> Iterator[R]:
        """What `summarise` makes of each of `findings`. It may run in a worker, so it must change nothing."""
        outcome = self._outcome(summarise)
        if self.domain.is_mail:  # only its rules are known to keep nothing from one record to the next
            return self._gather(sources, lambda lines: map_lines(outcome, lines))
        return self._gather(sources, lambda lines: map(outcome, lines))

    def surveying(self, sources: Sequence[Artefact]) -> Surveying | None:
        surveyor = self.judge
        return (
            Surveying(self._task, surveyor, sources, self._today) if isinstance(surveyor, Surveyor) else None
        )

    def _gather(
        self, sources: Sequence[Artefact], judge: Callable[[Iterable[bytes]], Iterable[_Outcome[R]]]
    ) -> Iterator[R]:
        for outcome in judge(self._envelope_lines(sources)):
            if isinstance(outcome, Breach):
                self.work_breaches.append(outcome)
                continue
            for visibility, summary in outcome:
                self.counts[visibility] += 1
                yield summary

    def _envelope_lines(self, sources: Sequence[Artefact]) -> Iterator[bytes]:
        for source in sources:
            if source.damage():
                self.counts["damaged_sources"] += 1
            else:
                yield from source.lines(layout.ENVELOPES)

    def _outcome(self, summarise: Callable[[Envelope, Finding], R]) -> Steps[bytes, _Outcome[R]]:
        def outcome(line: bytes) -> Paced[_Outcome[R]]:
            envelope = self.domain.envelope.model_validate_json(line)
            if reason := self.domain.work_breach(envelope, self._settings):
                return Breach(subject=envelope.source_id, reason=reason)
            yield
            findings = [*map(self._routed, (yield from self._judging(envelope)))]
            yield
            findings += self._further(envelope, findings[0])
            return [(each.visibility, summarise(envelope, each)) for each in findings]

        return Steps.paced(outcome)

    def _judging(self, envelope: Envelope) -> Paced[list[Finding]]:
        if isinstance(self.judge, EmailJudge) and isinstance(envelope, MailEnvelope):
            return (yield from self.judge.judging(envelope, self._today))
        return [self.judge.judge(envelope, self._today)]

    def _routed(self, finding: Finding) -> Finding:
        return self._trust.route(finding) if self._trust else finding

    def _further(self, envelope: Envelope, first: Finding) -> Iterable[Finding]:
        find = self.domain.further_findings
        return find(envelope, self._settings, self._today) if find and not first.is_blocked else ()


def _pair(envelope: Envelope, finding: Finding) -> tuple[Envelope, Finding]:
    return envelope, finding
