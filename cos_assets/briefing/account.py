"""One domain's share of a brief: how far its backlog got, and the best findings there are for it."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from cos_assets.briefing.guard_warnings import guard_warnings
from cos_assets.children.task import Task
from cos_assets.domains.declaration import Domain
from export.picture import DomainStatus
from resources import layout
from resources.artefacts import Artefact
from resources.backlog import Backlog
from resources.run_ledger import failed_stages
from rules.cadence import Every
from rules.guards import coverage_doubts, is_lit
from rules.records.base import Notice, Visibility
from rules.records.candidate import Addition, Feature, SourceCoverage, Verification
from rules.records.coverage import SourceReport
from rules.records.envelope import Citation, Envelope
from rules.records.finding import Finding
from rules.records.run import Guard, Stage
from rules.records.standing import DomainStanding
from rules.records.survey import Survey


class Account:
    def __init__(self, task: Task, domain: Domain, before: DomainStanding) -> None:
        self.domain, self.before, self._settings, self._run = domain, before, task.settings, task.run
        self._stamp = task.stamps.get(domain.name, "")
        self._failures = [] if domain.is_mail else failed_stages(task.home, task.run, domain.name)
        backlog = Backlog(task.home, domain.name)
        self._sources = backlog.sources
        self._sound = [source for source in self._sources if not source.damage()]
        self._judged = backlog.newest(Stage.RULES)
        self._verified = backlog.newest(Stage.VERIFICATION)
        self._by_rules = backlog.sources_of(self._judged) if self._judged else []
        self._by_verifier = backlog.sources_of(self._verified) if self._verified else []
        self._verification = (
            self._verified.record(layout.VERIFICATION, Verification) if self._verified else None
        )
        self._history = (
            Backlog(task.home, domain.name, history=True).chain(Stage.VERIFICATION).after(before.history)
        )

    @property
    def inputs(self) -> list[Artefact]:
        return [*self._sources, *filter(None, (self._judged, self._verified)), *self._history]

    @property
    def emergency(self) -> bool:
        return self._disagreed or len(self._by_verifier) < len(self._sources)

    @property
    def taints_the_brief(self) -> bool:
        """Any domain but mail fails in a line, unless the brief has to show findings that nobody verified."""
        if self.domain.is_mail or not self.emergency:
            return self.emergency
        survey = self.unverified_survey()
        shown = [*self.findings(), *(survey.findings if survey else ())]
        return not self._disagreed and any(finding.visibility > Visibility.NOTE for finding in shown)

    def unverified_survey(self) -> Survey | None:
        judged = self._judged if len(self._by_rules) > len(self._by_verifier) else None
        surveyed = judged and layout.SURVEY in judged.manifest.outputs
        return judged.record(layout.SURVEY, Survey) if judged and surveyed else None

    @property
    def additions(self) -> Sequence[Addition]:
        return self._verification.additions if self._verification else ()

    def lit_additions(self) -> list[Addition]:
        """An emergency brief comes from the rules alone."""
        features = self._settings.features
        return [
            each for each in self.additions if each.shown and is_lit(each, features) and not self.emergency
        ]

    def raised(self) -> list[Finding]:
        labelled = {each.source_id for each in self.lit_additions() if each.task is Feature.LABELS}
        raised = self._verification.raised if self._verification else ()
        return [finding for finding in raised if finding.source_id in labelled]

    def findings(self) -> Iterator[Finding]:
        """The verifier's. Where it is dead or disagrees, the rule artefact's count too, if more visible."""
        unverified: dict[str, Finding] = {}
        if self._judged and self.emergency:
            unverified = {each.finding_id: each for each in self._judged.records(layout.FINDINGS, Finding)}
        if self._verified:
            guards = self._verified.manifest.summary.guards
            barred = {
                breach.subject
                for guard in (Guard.IDENTITY_AND_SECRETS, Guard.WORK_BOUNDARY)
                for breach in guards[guard]
            }
            unverified = {key: each for key, each in unverified.items() if each.source_id not in barred}
            for finding in self._verified.records(layout.FINDINGS, Finding):
                other = unverified.pop(finding.finding_id, finding)
                yield other if other.visibility > finding.visibility else finding
        if len(self._by_rules) > len(self._by_verifier):
            yield from unverified.values()

    def historical_findings(self) -> Iterator[Finding]:
        for verified in self._history:
            if not verified.damage():
                yield from verified.records(layout.FINDINGS, Finding)

    def unjudged(self) -> Iterator[Citation]:
        """A slow domain's files say nothing by their names, and its warning is enough."""
        for source in self._sound if self.domain.cadence is Every.BRIEF else ():
            if source not in self._by_rules and source not in self._by_verifier:
                for envelope in source.records(layout.ENVELOPES, self.domain.envelope):
                    if not (
                        self.domain.work_breach(envelope, self._settings)
                        or self.domain.secret_breach(envelope)
                    ):
                        yield envelope.citation()

    def verified_envelopes(self) -> Iterator[Envelope]:
        """Those that this brief settles, and that no guard barred."""
        guards = self._verified.manifest.summary.guards if self._verified else {}
        barred = {breach.subject for breaches in guards.values() for breach in breaches}
        for source in self._settled():
            if source in self._sound:
                envelopes = source.records(layout.ENVELOPES, self.domain.envelope)
                yield from (each for each in envelopes if each.source_id not in barred)

    def reports(self) -> list[SourceReport]:
        """Those that no brief has carried yet."""
        announced = self.before.announced
        fresh = list(takewhile(lambda source: source.ref != announced, reversed(self._sound)))[::-1]
        return [report for source in fresh for report in source.records(layout.REPORTS, SourceReport)]

    def warnings(self) -> Iterator[Notice]:
        causes = [*self._failures, *(doubt for coverage in self._coverage() for doubt in coverage.doubts)]
        unconfirmed = f"{self.domain.label} coverage could not be confirmed"
        if self._is_confirmed():
            yield from causes
        elif self.domain.is_mail or not causes:
            yield Notice(code="coverage_unconfirmed", text=f"{unconfirmed}; review may be incomplete.")
            yield from causes
        else:
            texts = dict.fromkeys(cause.text for cause in causes)
            yield Notice(code=causes[0].code, text=f"{unconfirmed}. {' '.join(texts)}")
        yield from (warning for report in self.reports() for warning in report.warnings)
        for artefact in filter(None, (self._verified, self._judged)):
            yield from guard_warnings(artefact.manifest.summary.guards)
            yield from artefact.manifest.summary.warnings

    def status(self) -> DomainStatus:
        after, names = self.standing(), self.domain.sources(self._settings)
        moments = [after.confirmed[name] for name in names if name in after.confirmed]
        return DomainStatus(
            label=self.domain.label,
            unchanged=self.domain.unchanged,
            confirmed=self._is_confirmed(),
            covered_through=min(moments) if len(moments) == len(names) else None,
            is_mail=self.domain.is_mail,
            is_built_in=self.domain.is_built_in,
            is_slow=self.domain.cadence is not Every.BRIEF,
            name=self.domain.name,
            warnings=tuple(self.warnings()),
        )

    def _is_confirmed(self) -> bool:
        proven = {coverage.source for coverage in self._coverage() if not coverage.doubts}
        complete = bool(self._sources) and self._settled() == self._sources and not self.emergency
        fresh = complete and self._sources[-1].manifest.run.run_id == self._run.run_id
        return fresh and proven.issuperset(self.domain.sources(self._settings))

    def standing(self, shown_findings: Sequence[str] = ()) -> DomainStanding:
        settled = self._settled()
        confirmed = dict(self.before.confirmed)
        if self._verification and settled == self._by_verifier:
            confirmed |= {
                each.source: each.collected_at for each in self._verification.coverage if not each.doubts
            }
        owed = len(settled) < len(self._sources)
        return DomainStanding(
            accounted=settled[-1].ref if settled else self.before.accounted,
            announced=self._sound[-1].ref if self._sound else self.before.announced,
            history=self._history[-1].ref if self._history else self.before.history,
            unverified=tuple(dict.fromkeys([*self.before.unverified, *shown_findings])) if owed else (),
            confirmed=confirmed,
            stamp=self._stamp if self._stamp and self._is_confirmed() else "",
        )

    def _settled(self) -> list[Artefact]:
        """Verified sources, up to a damaged one whose records no later collection has read again."""
        redone = {ref for source in self._sound for ref in source.manifest.inputs}
        return list(
            takewhile(lambda source: source in self._sound or source.ref in redone, self._by_verifier)
        )

    def _coverage(self) -> Sequence[SourceCoverage]:
        if self._verification and self._by_verifier == self._sources:
            return self._verification.coverage
        # The verifier has not spoken, but a rejected password must be told all the same.
        return [
            SourceCoverage(
                source=report.source,
                collected_at=source.manifest.run.at,
                doubts=tuple(coverage_doubts(report)),
            )
            for source in self._sound[-1:]
            for report in source.records(layout.REPORTS, SourceReport)
        ]

    @property
    def _disagreed(self) -> bool:
        guards = self._verified.manifest.summary.guards if self._verified else {}
        return bool(guards.get(Guard.DETERMINISTIC_FLOOR) or guards.get(Guard.CITATION))
