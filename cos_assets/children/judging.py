"""Applying a domain's rules to stored envelopes, as the rule engine and the verifier each do."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from cos_assets.children.surveying import Surveying
from cos_assets.children.task import Task
from cos_assets.domains import DOMAINS
from resources import layout
from resources.artefacts import Artefact
from rules.records.base import Visibility
from rules.records.envelope import Envelope
from rules.records.finding import Finding
from rules.records.run import Breach
from rules.surveyor import Surveyor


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
        finding = self.judge.judge(envelope, self._today)
        return self._trust.route(finding) if self._trust else finding

    def findings(self, sources: Sequence[Artefact]) -> Iterator[tuple[Envelope, Finding]]:
        """Work mail that got past the collector has no finding. The collector redoes a damaged source."""
        for source in sources:
            if source.damage():
                self.counts["damaged_sources"] += 1
                continue
            for envelope in source.records(layout.ENVELOPES, self.domain.envelope):
                if reason := self.domain.work_breach(envelope, self._settings):
                    self.work_breaches.append(Breach(subject=envelope.source_id, reason=reason))
                    continue
                finding = self.finding(envelope)
                self.counts[finding.visibility] += 1
                yield envelope, finding
                for further in self._further(envelope, finding):
                    self.counts[further.visibility] += 1
                    yield envelope, further

    def surveying(self, sources: Sequence[Artefact]) -> Surveying | None:
        surveyor = self.judge
        return (
            Surveying(self._task, surveyor, sources, self._today) if isinstance(surveyor, Surveyor) else None
        )

    def _further(self, envelope: Envelope, first: Finding) -> Iterable[Finding]:
        find = self.domain.further_findings
        return find(envelope, self._settings, self._today) if find and not first.is_blocked else ()
