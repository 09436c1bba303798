"""Starting a run, and running each stage as a child process. A stage's failure is returned, never raised."""

import secrets
import time
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from itertools import islice, takewhile

from filelock import FileLock

from cos_assets.briefing.last_resort import publish_last_resort
from cos_assets.children.readiness import prepare_stages
from cos_assets.children.task import Task
from cos_assets.clock import wall_clock as wall_clock
from cos_assets.domains import DOMAINS, enabled_domains
from cos_assets.domains.essentials import not_enabled, undeclared
from cos_assets.domains.resting import resting, stamps
from cos_assets.privileges import confinement_of
from cos_assets.watchdog import watchdog
from resources import layout
from resources.artefacts import Artefact, Chain
from resources.config import load_config, remember_work_boundary
from resources.contacts.store import mark_trust
from resources.credentials import CREDENTIALS_VARIABLE
from resources.disk import tend_reserve
from resources.files import make_private
from resources.home import Home
from resources.processes import Failure, run_child
from resources.publications import receipts
from resources.run_ledger import record_event
from rules.deadline import kill_after, overrun_notice
from rules.errors import CosError
from rules.records.base import Notice
from rules.records.run import Receipt, Result, Run, Stage, Summary, Window, chain_name
from rules.retries import WHOLE_RUN


@dataclass(frozen=True)
class Worker:
    name: str
    module: str
    limit: str  # a key of the limits settings
    if_it_fails: str
    inherits: tuple[str, ...] = ()


WORKERS = {
    Stage.SOURCE: Worker(
        "collector",
        "cos_assets.children.collector",
        "collector_seconds",
        "Nothing new was read, and nothing was lost.",
        inherits=(CREDENTIALS_VARIABLE,),
    ),
    Stage.RULES: Worker(
        "rule engine",
        "cos_assets.children.rule_engine",
        "rules_seconds",
        "What is new is listed below, and the next run judges it.",
    ),
    Stage.CANDIDATES: Worker(
        "enricher", "cos_assets.children.enricher", "enricher_seconds", "The rules' findings are complete."
    ),
    Stage.VERIFICATION: Worker(
        "verifier",
        "cos_assets.children.verifier",
        "verifier_seconds",
        "This emergency brief comes from the rules alone, and the next run verifies it.",
    ),
    Stage.BRIEFS: Worker(
        "publisher",
        "cos_assets.children.publisher",
        "publisher_seconds",
        "This emergency brief repeats the last open items. Nothing was lost.",
    ),
}
DOMAIN_STAGES = tuple(stage for stage in Stage if stage is not Stage.BRIEFS)

Launcher = Callable[[Worker, Task], Failure | None]


@dataclass(frozen=True)
class StageOutcome:
    result: Result
    artefact: Artefact | None = None
    failure: Failure | None = None


def run_token(dagster_run_id: str) -> str:
    """The ending that a run's folders share with its id in Dagster."""
    return dagster_run_id[:8]


def new_task(home: Home, run: Run, warnings: tuple[Notice, ...] = ()) -> Task:
    config = load_config(home)
    with suppress(OSError):  # a full disk is reported by the stages
        remember_work_boundary(home, config)
    contacts, faults = mark_trust(home)
    warnings = (*warnings, *config.warnings, *faults)
    return Task(root=home.root, run=run, settings=config.settings, contacts=contacts, warnings=warnings)


@contextmanager
def begin(
    home: Home,
    at: datetime | None = None,
    trigger: str = "manual",
    scheduled_for: datetime | None = None,
    *,
    history: Window | None = None,
    token: str | None = None,
    warnings: tuple[Notice, ...] = (),
    unwired: Mapping[str, Sequence[str]] | None = None,
    locked: bool = True,
) -> Iterator[Task]:
    """Wait for the lock, which the kernel frees however we end, and only then read the clock.

    A history run that is not `locked` takes its own turns, stage by stage.
    """
    make_private()
    tend_reserve(home, load_config(home).settings.disk)
    with FileLock(home.lock("history" if history else "run"), mode=0o600) if locked else nullcontext():
        at = at or wall_clock()
        run_id = f"{at.astimezone(UTC):%Y%m%dT%H%M%SZ}-{token or secrets.token_hex(4)}"
        run = Run(run_id=run_id, at=at, trigger=trigger, scheduled_for=scheduled_for, history=history)
        task = without_lacking_domains(new_task(home, run, warnings), unwired or {})
        if history:
            yield task
            return
        with watchdog(kill_after(task.settings), task.model_dump_json()):
            yield task.model_copy(update={"ends_by": time.monotonic() + task.settings.limits.run_seconds})


def without_lacking_domains(task: Task, unwired: Mapping[str, Sequence[str]]) -> Task:
    left_out, warnings = [], list(task.warnings)
    enabled = enabled_domains(task.settings, task.home)
    idle = tuple(name for name, domain in DOMAINS.items() if domain not in enabled)
    for domain in enabled:
        if lacks := dict.fromkeys([*unwired.get(domain.name, ()), *undeclared(domain)]):
            left_out.append(domain.name)
            warnings.append(not_enabled(domain, lacks))
    now = {} if task.run.history else stamps(task.home, task.settings, enabled, task.run.at)
    slow = {"stamps": now, "resting": resting(task.home, enabled, now)}
    return task.model_copy(
        update={"left_out": tuple(left_out), "idle": idle, "warnings": tuple(dict.fromkeys(warnings)), **slow}
    )


def already_served(task: Task) -> bool:
    """Whether another run has published for this scheduled slot. A retry is asked for on purpose."""
    run, last = task.run, receipts(task.home).last()
    if last is None or run.scheduled_for is None or run.trigger == "retry":
        return False
    return run.scheduled_for <= last.run.at <= run.at and last.run.run_id != run.run_id


def in_child(worker: Worker, task: Task) -> Failure | None:
    stage = next(stage for stage, each in WORKERS.items() if each.name == worker.name)
    sources = DOMAINS[task.domain].sources(task.settings) if task.domain else {}
    terms = confinement_of(stage, task.home, task.settings, sources)
    seconds = max(1, min(getattr(task.settings.limits, worker.limit), task.seconds_left()))
    prepare_stages()
    return run_child(worker.module, task, seconds, worker.inherits, terms)


class StageAttempt:
    """One try at a stage. Only `launch` takes long, and it may be called from another thread."""

    def __init__(self, task: Task, stage: Stage, domain: str) -> None:
        self._task, self._worker = task.model_copy(update={"domain": domain}), WORKERS[stage]
        tend_reserve(task.home, task.settings.disk)
        self._chain = chain = Chain(
            task.home, chain_name(stage, domain, history=task.run.history is not None)
        )
        self._before = chain.links.last()
        self._component = f"apart/{chain.name}" if task.run.apart else chain.name  # no attempt at a brief
        self._seconds = 0.0
        with suppress(OSError):
            record_event(task.home, task.run, self._component, Result.STARTED)

    def launch(self, launch: Launcher = in_child) -> Failure | None:
        began = time.monotonic()
        failure = launch(self._worker, self._task)
        self._seconds = time.monotonic() - began
        return failure

    def outcome(self, failure: Failure | None) -> StageOutcome:
        """Records what came of the launch."""
        # A clean exit proves nothing: only a new artefact whose hashes hold does.
        new = takewhile(lambda each: each.ref != self._before, self._chain.newest_first())
        artefact = next((each for each in new if self._task.run.run_id in each.ref.path), None)
        if failure is None and (artefact is None or artefact.damage()):
            failure = Failure(code="no_artefact", cause="it left no intact artefact")
        if failure:
            outcome = StageOutcome(
                Result.SKIPPED if failure.code == "nothing_to_do" else Result.FAILED, None, failure
            )
        else:
            assert artefact
            outcome = StageOutcome(artefact.manifest.summary.result, artefact)
        # On a full disk the run goes on, and the brief shows what is missing.
        with suppress(OSError, CosError):
            self._record(outcome)
        return outcome

    def _record(self, outcome: StageOutcome) -> None:
        home, run = self._task.home, self._task.run
        event = partial(record_event, home, run, self._component, outcome.result, seconds=self._seconds)
        if outcome.artefact:
            event(errors=outcome.artefact.manifest.summary.errors, artefact=outcome.artefact.ref)
        elif outcome.failure and outcome.result is Result.FAILED:
            event(
                errors=(outcome.failure.code,),
                warning=_warning(self._worker, outcome.failure, apart=run.apart),
            )
            with Chain(home, "diagnostics").draft(run) as draft:
                draft.write(layout.DIAGNOSTIC, outcome.failure)
                draft.commit(Summary(result=Result.FAILED, errors=(outcome.failure.code,)))
        else:
            event()


def is_skipped(task: Task, domain: str) -> bool:
    return domain in (*task.left_out, *task.idle) or task.seconds_left() <= 0


def run_stage(task: Task, stage: Stage, domain: str = "", launch: Launcher = in_child) -> StageOutcome:
    if stage is not Stage.BRIEFS and is_skipped(task, domain):
        return StageOutcome(Result.SKIPPED)
    attempt = StageAttempt(task, stage, domain)
    return attempt.outcome(attempt.launch(launch))


def run_briefs(task: Task, launch: Launcher = in_child) -> Receipt:
    """The one stage that may raise, and only when nothing at all can be written."""
    if task.seconds_left() <= 0:
        notice = overrun_notice(task.settings)
        with suppress(OSError):
            record_event(task.home, task.run, WHOLE_RUN, Result.FAILED, errors=(notice.code,), warning=notice)
    outcome = run_stage(task.model_copy(update={"ends_by": None}), Stage.BRIEFS, launch=launch)
    receipt = receipt_of(task.home, task.run.run_id)
    if receipt:
        return receipt
    failure = outcome.failure or Failure(code="no_receipt", cause="it left no receipt")
    try:
        return publish_last_resort(task, _warning(WORKERS[Stage.BRIEFS], failure))
    except Exception as error:
        cause = Failure.of(error).cause
        raise CosError(
            f"No brief could be published: {cause}. No mail was lost, and the last brief is still in place. "
            "Run: cos doctor",
            "not_published",
        ) from None


def run_domains(
    task: Task, launch: Launcher = in_child, done: Container[str] = ()
) -> Mapping[tuple[str, Stage], StageOutcome]:
    return {
        (domain.name, stage): run_stage(task, stage, domain.name, launch)
        for domain in enabled_domains(task.settings, task.home)
        if domain.name not in done
        and domain.name not in task.resting
        and (domain.has_history or not task.run.history)
        for stage in DOMAIN_STAGES
    }


def run_directly(task: Task, launch: Launcher = in_child) -> Receipt:
    """The graph's stages in the graph's order, for when Dagster itself can't run."""
    run_domains(task, launch)
    return run_briefs(task, launch)


def receipt_of(home: Home, run_id_ending: str) -> Receipt | None:
    recent = islice(receipts(home).newest_first(), 10)
    return next((receipt for receipt in recent if receipt.run.run_id.endswith(run_id_ending)), None)


def _warning(worker: Worker, failure: Failure, *, apart: bool = False) -> Notice:
    text = f"The {worker.name} failed: {failure.cause}." + ("" if apart else f" {worker.if_it_fails}")
    return Notice(code=f"{worker.name.replace(' ', '_')}_failed", text=text)
