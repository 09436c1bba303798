"""What each model feature has done while observed, read from the verifier's artefacts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from functools import cached_property
from itertools import takewhile

from pydantic import Field

from cos_assets.domains import DOMAINS
from fixtures.labelled import fitted_cases, score
from resources import layout
from resources.artefacts import Artefact, DamagedArtefact
from resources.backlog import Backlog
from resources.feature_changes import FeatureChange, feature_changes
from resources.home import Home
from resources.models.exchanges import usage_ledger
from resources.publications import receipts
from resources.rule_packs import email_judge
from resources.run_ledger import events_newest_first
from rules.enrichment.caps import Cap, caps_on
from rules.enrichment.earned import DAYS, Condition, Trial, conditions
from rules.enrichment.labels import MEANINGS
from rules.enrichment.tasks import Exposure, exposure, pinned_models
from rules.records.base import Record
from rules.records.candidate import Addition, Fault, Feature, Verification
from rules.records.envelope import Citation
from rules.records.finding import Finding
from rules.records.run import Guard, Stage
from rules.records.settings import Settings
from rules.records.usage import CallResult, Usage


class Example(Record):
    source: Citation
    text: str
    quote: str
    raises: bool  # it makes, or would make, an item of what the rules let pass


class FeatureStatus(Record):
    feature: Feature
    state: Exposure
    model: str | None
    earned: bool
    conditions: tuple[Condition, ...]
    additions: tuple[Example, ...]  # newest first
    withheld: dict[Fault, int]
    changes: tuple[FeatureChange, ...]
    calls: int = 0  # to a model server
    failed_calls: dict[CallResult, int] = Field(default_factory=dict)


class FeatureReport:
    def __init__(self, home: Home, settings: Settings, at: datetime) -> None:
        self._home, self._settings, self._at = home, settings, at
        self._today = self._day(at)
        self._since = self._today - timedelta(days=DAYS)

    def status(self, feature: Feature) -> FeatureStatus:
        settings, model = self._settings, pinned_models(self._settings).get(feature)
        additions, withheld = list(self._examples(feature)), self._withheld(feature)
        calls = [call.result for call in self._calls if feature in call.tasks]
        met = []
        if model is not None:
            trial = self._trial(feature, len(additions), withheld.total())
            met = conditions(trial, model, settings.model.unsupported_tolerance, self._today)
        return FeatureStatus(
            feature=feature,
            state=exposure(feature, settings.features),
            model=model,
            earned=bool(met) and all(condition.met for condition in met),
            conditions=tuple(met),
            additions=tuple(additions),
            withheld=dict(withheld),
            changes=tuple(each for each in feature_changes(self._home) if each.flag.startswith(feature)),
            calls=len(calls),
            failed_calls=Counter(result for result in calls if result is not CallResult.ANSWERED),
        )

    def caps(self) -> list[Cap]:
        return caps_on(self._today, self._settings, usage_ledger(self._home))

    def _trial(self, feature: Feature, supported: int, withheld: int) -> Trial:
        models: defaultdict[date, set[str]] = defaultdict(set)
        for artefact, verification in self._verifications:
            if feature in verification.models:
                models[self._day(artefact.manifest.run.at)].add(verification.models[feature])
        guards = (artefact.manifest.summary.guards for artefact, _ in self._verifications)
        return Trial(
            models=dict(models),
            runs=len(self._runs),
            failed_runs=[run_id for run_id, verified in self._runs.items() if not verified],
            lost_findings=len(
                {b.subject for each in guards for b in each.get(Guard.DETERMINISTIC_FLOOR, ())}
            ),
            fixtures=self._recall[0],
            missed_fixtures=self._recall[1],
            supported=supported,
            withheld=withheld,
        )

    def _examples(self, feature: Feature) -> Iterator[Example]:
        """A backlog that was verified again repeats its additions, and they count once."""
        seen: set[tuple[str, str, str]] = set()
        for artefact, verification in self._verifications:
            own = [each for each in verification.additions if each.task is feature and _key(each) not in seen]
            seen.update(map(_key, own))
            findings = artefact.records(layout.FINDINGS, Finding) if own else ()
            citations = {finding.source_id: finding.source_citation for finding in findings}
            raised = {finding.source_id for finding in verification.raised}
            for addition in own:
                is_label = feature is Feature.LABELS
                yield Example(
                    source=citations[addition.source_id],
                    text=MEANINGS[addition.text] if is_label else addition.text,
                    quote=addition.quote,
                    raises=is_label and addition.source_id in raised,
                )

    def _withheld(self, feature: Feature) -> Counter[Fault]:
        reasons: dict[str, list[Fault]] = {}
        for _, verification in self._verifications:
            newer = set(reasons)
            for each in verification.withheld:
                if each.task is feature and each.source_id not in newer:
                    reasons.setdefault(each.source_id, []).append(each.reason)
        return Counter(reason for each in reasons.values() for reason in each)

    @cached_property
    def _verifications(self) -> list[tuple[Artefact, Verification]]:
        """Newest first. A damaged one is no evidence; `cos verify` names it."""
        found = []
        for domain in DOMAINS:
            for artefact in Backlog(self._home, domain).chain(Stage.VERIFICATION).newest_first():
                try:
                    at = artefact.manifest.run.at
                    if self._day(at) < self._since:
                        break
                    if at <= self._at and not artefact.damage():
                        found.append((artefact, artefact.record(layout.VERIFICATION, Verification)))
                except DamagedArtefact:
                    continue
        return found

    @cached_property
    def _calls(self) -> list[Usage]:
        calls = usage_ledger(self._home)
        return [call for call in calls if self._day(call.at) >= self._since and call.at <= self._at]

    @cached_property
    def _runs(self) -> dict[str, bool]:
        """Oldest first: whether each run published a brief that was no emergency."""
        earliest = self._since - timedelta(days=1)  # the run ledger is in order only by the day
        events = takewhile(lambda event: self._day(event.at) >= earliest, events_newest_first(self._home))
        begun = [
            event.run_id
            for event in events
            if event.component.startswith(f"{Stage.SOURCE}/")
            and self._day(event.at) >= self._since
            and event.at <= self._at
        ]
        verified = {receipt.run.run_id for receipt in receipts(self._home) if not receipt.emergency}
        return {run_id: run_id in verified for run_id in reversed(begun)}

    @cached_property
    def _recall(self) -> tuple[int, int]:
        """With the operator's own rule pack, and the default settings that the fixtures assume."""
        judge, _ = email_judge(Settings(), self._home.rule_pack("email"))
        tally = score(judge, (case for case in fitted_cases() if case.expect == "act")).act_shown
        return tally.total, len(tally.missed)

    def _day(self, at: datetime) -> date:
        return at.astimezone(self._settings.zone).date()


def _key(addition: Addition) -> tuple[str, str, str]:
    return addition.source_id, addition.text, addition.quote
