"""Recomputes every finding from the envelopes, and holds the candidates against the result."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, filterfalse
from typing import NamedTuple

from cos_assets.children.judging import Judging
from cos_assets.children.surveying import Surveying
from cos_assets.children.task import Task
from resources import layout
from resources.artefacts import Artefact, Draft
from resources.backlog import NothingToDo
from resources.language_packs import claim_words, date_reader
from resources.processes import serve
from rules.enrichment.claims import ClaimChecker
from rules.enrichment.screening import Screening
from rules.enrichment.tasks import pinned_models
from rules.guards import Claim, citation_breaches, coverage_doubts, floor_breaches, without_wording
from rules.records.base import Notice, line_of
from rules.records.candidate import (
    Addition,
    Candidate,
    Fault,
    SourceCoverage,
    Verification,
    bare_candidate,
    is_bare,
)
from rules.records.coverage import Outcome, SourceReport
from rules.records.envelope import Envelope
from rules.records.finding import Finding
from rules.records.run import Breach, Guard, Result, Stage, Summary
from rules.records.survey import Survey


class _Recomputed(NamedTuple):
    finding_id: str
    claim: Claim
    publishable: bytes
    leak: str | None
    to_screen: tuple[Envelope, Finding] | None


class _Comparison:
    """One pass over the envelopes, so that no more than a few batches of them are in memory."""

    def __init__(self, task: Task, judging: Judging, candidates: Callable[[], Iterable[bytes]]) -> None:
        self._judging, self._settings, self._candidates = judging, task.settings, candidates
        self.proposed: dict[str, Claim] = {}
        self.recomputed: dict[str, Claim] = {}
        self.leaks: list[Breach] = []
        checker = ClaimChecker(claim_words(), date_reader(), task.settings.date_order)
        self.screening = Screening(checker, task.run.at)
        self._unchecked: defaultdict[str, list[Addition]] = defaultdict(list)
        for line in filterfalse(is_bare, candidates()):
            for addition in Candidate.model_validate_json(line).additions:
                self._unchecked[addition.source_id].append(addition)

    def publishable(self, sources: Sequence[Artefact]) -> Iterator[bytes]:
        candidates = iter(self._candidates())
        for each in self._judging.summaries(sources, self._recompute):
            self.recomputed[each.finding_id] = each.claim
            # A line that is the verifier's own, byte for byte, need not be parsed to know what it claims.
            if (line := next(candidates, None)) == bare_candidate(each.publishable) and not each.leak:
                self.proposed[each.finding_id] = each.claim
            elif line is not None:
                self.proposed.update([_proposal(line)])
            if each.to_screen:
                self._screen(*each.to_screen)
            if each.leak:
                self.leaks.append(Breach(subject=each.claim.source_id, reason=each.leak))
            yield each.publishable
        for addition in chain.from_iterable(self._unchecked.values()):
            # Its id came from the proposal, and could be any text.
            self.screening.withhold(addition.model_copy(update={"source_id": ""}), Fault.SOURCE)
        self.proposed.update(map(_proposal, candidates))

    def _recompute(self, envelope: Envelope, finding: Finding) -> _Recomputed:
        line, leak = line_of(finding), self._judging.domain.secret_breach(envelope)
        return _Recomputed(
            finding.finding_id,
            Claim.of_line(finding, line),
            line_of(without_wording(finding)) if leak else line,
            leak,
            (envelope, finding) if envelope.source_id in self._unchecked else None,
        )

    def _screen(self, envelope: Envelope, finding: Finding) -> None:
        if additions := self._unchecked.pop(envelope.source_id, None):
            model_input = self._judging.domain.model_input
            self.screening.take(
                additions, model_input(envelope, self._settings) if model_input else None, finding
            )


def _proposal(line: bytes) -> tuple[str, Claim]:
    finding = Candidate.model_validate_json(line).finding
    return finding.finding_id, Claim.of(finding)


def verify(task: Task) -> Artefact:
    backlog = task.backlog()
    judged = backlog.newest(Stage.RULES)
    if judged is None:
        raise NothingToDo
    sources = backlog.sources_of(judged)
    enriched = backlog.newest(Stage.CANDIDATES)
    if enriched and judged.ref not in enriched.manifest.inputs:
        enriched = None
    inputs = [*sources, judged, *filter(None, [enriched])]
    warnings = enriched.manifest.summary.warnings if enriched else ()

    judging = Judging(task, judged.manifest.run.at)
    comparison = _Comparison(task, judging, partial(_candidate_lines, judged, enriched))
    with backlog.chain(Stage.VERIFICATION).draft(task.run) as draft:
        draft.write_lines(layout.FINDINGS, comparison.publishable(sources))
        unsupported = []
        if surveying := judging.surveying(sources):
            unsupported = _check_survey(surveying, judged.record(layout.SURVEY, Survey), comparison, draft)
        unsupported += citation_breaches(comparison.recomputed, comparison.proposed)
        guards = {
            Guard.DETERMINISTIC_FLOOR: tuple(floor_breaches(comparison.recomputed, comparison.proposed)),
            Guard.CITATION: tuple(unsupported),
            Guard.IDENTITY_AND_SECRETS: tuple(comparison.leaks),
            Guard.WORK_BOUNDARY: tuple(judging.work_breaches),
        }
        screening = comparison.screening
        withheld = len(screening.withheld)
        verification = Verification(
            coverage=tuple(_coverage(sources[-1])),
            additions=tuple(screening.supported),
            withheld_additions=withheld,
            withheld=tuple(screening.withheld),
            raised=tuple(screening.raised.values()),
            models=pinned_models(task.settings),
        )
        for name, markdown in screening.drafts.items():
            draft.write(name, markdown)
        draft.write(layout.VERIFICATION, verification)
        errors = tuple(guard.value for guard, breaches in guards.items() if breaches)
        summary = Summary(
            result=Result.PARTIAL if errors else Result.COMPLETED,
            counts={**judging.counts, "withheld_additions": withheld},
            errors=errors,
            warnings=warnings,
            guards=guards,
            config_hash=task.config_hash,
            rules_hash=judging.judge.hash,
        )
        return draft.commit(summary, inputs)


def _candidate_lines(judged: Artefact, enriched: Artefact | None) -> Iterable[bytes]:
    """A dead enricher leaves the rule findings to be verified as they are."""
    return (
        enriched.lines(layout.CANDIDATES) if enriched else map(bare_candidate, judged.lines(layout.FINDINGS))
    )


def _check_survey(
    surveying: Surveying, proposed: Survey, comparison: _Comparison, draft: Draft
) -> list[Breach]:
    """Writes the verifier's own survey. If its audit fails, only the findings are left in it."""
    own = surveying.survey
    comparison.recomputed |= {finding.finding_id: Claim.of(finding) for finding in own.findings}
    comparison.proposed |= {finding.finding_id: Claim.of(finding) for finding in proposed.findings}
    breaches = []
    if own.model_copy(update={"findings": ()}) != proposed.model_copy(update={"findings": ()}):
        breaches.append(Breach(subject="survey", reason="says something that its records do not give"))
    if faults := surveying.audit():
        # Only their number: Dagster is shown a breach, and a total is the operator's own business.
        breaches.append(Breach(subject="survey", reason=f"{len(faults)} of its figures failed a recount"))
        own = own.model_copy(update={"bulletins": (), "reserved": ()})
    draft.write(layout.SURVEY, own)
    draft.write_all(layout.HOLDINGS, surveying.still_held())
    return breaches


def _coverage(newest: Artefact) -> Iterator[SourceCoverage]:
    """Each collection starts where the last proven one ended, so the newest speaks for them all."""
    if newest.damage():
        return
    reports = list(newest.records(layout.REPORTS, SourceReport))
    claimed = sum(report.counts.get(Outcome.STORED, 0) for report in reports)
    with newest.file(layout.ENVELOPES).open("rb") as lines:
        stored = sum(1 for _ in lines)
    for report in reports:
        doubts = coverage_doubts(report)
        if stored != claimed:
            text = f"The collector counted {claimed} new records, but {stored} were stored."
            doubts.append(Notice(code="coverage_mismatch", text=text))
        yield SourceCoverage(source=report.source, collected_at=newest.manifest.run.at, doubts=tuple(doubts))


if __name__ == "__main__":
    serve(Task, verify)
