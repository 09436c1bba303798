"""Running a period's probes, and gathering what they saw into one evaluation."""

from collections.abc import Iterator

from cos_assets.evaluation import catalogue, comparison, installation, ledgers, outlook, recall, storage
from cos_assets.evaluation.inquiry import Figure, Inquiry, Observation, Probe, Risk, inquire
from cos_assets.evaluation.memory import memory_quality
from cos_assets.evaluation.slow_domains import slow_domains
from cos_assets.evaluation.summary import summary
from resources.home import Home
from resources.processes import Failure
from rules.records.evaluation import Comparison, Evaluation, Fault, Glance, Period, Proposal, Trend
from rules.records.run import Run

_DAILY: tuple[Probe, ...] = (
    ledgers.ledger_figures,
    ledgers.ledger_faults,
    storage.hashes,
    storage.disk,
    storage.logs,
    installation.configuration,
    installation.backups,
    comparison.dark_comparison,
)
_WEEKLY: tuple[Probe, ...] = (
    *_DAILY,
    installation.sending_code,
    recall.fixture_recall,
    recall.open_items,
    recall.work_boundary,
    ledgers.unflagged_mail,
    memory_quality,
    slow_domains,
)
_MONTHLY: tuple[Probe, ...] = (*_WEEKLY, outlook.trends, outlook.risks, ledgers.proposals)
_PROBES = {Period.DAILY: _DAILY, Period.WEEKLY: _WEEKLY, Period.MONTHLY: _MONTHLY}
_INCOMPLETE = "evaluation_incomplete"


def survey(home: Home, period: Period, run: Run) -> Evaluation:
    with inquire(home, period, run.at) as inquiry:
        seen = [observation for probe in _PROBES[period] for observation in _observed(probe, inquiry)]
        covered = next((row["covered_through"] for row in inquiry.rows("standing_coverage")), None)
    figures = {each.name: each for each in seen if isinstance(each, Figure)}
    values = {name: figure.value for name, figure in figures.items()}
    known = {(fault.code, fault.key) for evaluation in inquiry.earlier for fault in evaluation.faults}
    faults = [
        each.model_copy(update={"told": each.told or (each.code, each.key) in known})
        for each in seen
        if isinstance(each, Fault)
    ]
    return Evaluation(
        evaluation_id=run.run_id,
        period=period,
        since=inquiry.since,
        at=run.at,
        healthy=not faults,
        summary=tuple(summary(values, faults, covered)),
        version=inquiry.version,
        rules_hash=inquiry.rules_hash,
        previous_at=next(
            (each.at for each in inquiry.earlier if each.period is period and each.at <= run.at), None
        ),
        measures=tuple(catalogue.measures(period, figures, any(each.code == _INCOMPLETE for each in faults))),
        faults=tuple(faults),
        unflagged=tuple(each for each in seen if isinstance(each, Glance)),
        comparison=next((each for each in seen if isinstance(each, Comparison)), None),
        trends=tuple(each for each in seen if isinstance(each, Trend)),
        proposals=tuple(each for each in seen if isinstance(each, Proposal)),
        risks=tuple(each.text for each in seen if isinstance(each, Risk)),
    )


def _observed(probe: Probe, inquiry: Inquiry) -> Iterator[Observation]:
    try:
        yield from probe(inquiry)
    except Exception as error:  # one probe's fault must not blind the others
        name = probe.__name__.replace("_", " ")
        yield Fault(
            code=_INCOMPLETE,
            key=name,
            text=f'The "{name}" part of the self-evaluation failed.',
            evidence=f"It stopped because {Failure.of(error).cause}. Run: cos verify",
            artefact=inquiry.home.relative(inquiry.home.evaluation_ledger(inquiry.at)),
        )
