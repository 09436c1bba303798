"""A day in the life of a home, and its evaluation without the cost of a process."""

from datetime import datetime, timedelta
from types import SimpleNamespace
from zoneinfo import ZoneInfo

from cos_assets.children.evaluator import run_evaluation
from cos_assets.evaluation.inquiry import Figure, inquire
from cos_assets.evaluation.request import Request
from resources.ledger import Ledger
from resources.processes import Failure
from rules.records.evaluation import Fault, Period
from rules.records.usage import USAGE_LEDGER, Usage
from tests.support.installation import in_this_process
from tests.support.messages import message

BILL = message("Payment unsuccessful", "Your payment of AUD 84.20 failed. Please pay by 31 July 2026.")
LETTER = message("Garden news", "The wattle is out along the creek.", sender="Club <news@garden.example>")
SLOTS = ("05:00", "17:30", "21:30")


def local(time, day=0):
    """A time in Sydney, on Wednesday 29 July 2026 or so many days later."""
    moment = datetime.fromisoformat(f"2026-07-29T{time}").replace(tzinfo=ZoneInfo("Australia/Sydney"))
    return (moment + timedelta(days=day)).astimezone(ZoneInfo("UTC"))


EVENING = local("22:00")


def run_slots(installation, times=SLOTS, day=0, launch=in_this_process):
    for time in times:
        installation.run(local(time, day), launch, trigger="schedule", scheduled_for=local(time, day))


def evaluated(installation, period="daily", at=EVENING):
    return run_evaluation(Request(root=installation.home.root, period=period, at=at))


def probed(installation, *probes, period=Period.WEEKLY, at=EVENING):
    """What some probes see, without the slow ones that a whole weekly evaluation runs."""
    with inquire(installation.home, period, at) as inquiry:
        seen = [each for probe in probes for each in probe(inquiry)]
    return SimpleNamespace(
        measures=[each for each in seen if isinstance(each, Figure)],
        faults=[each for each in seen if isinstance(each, Fault)],
        others=[each for each in seen if not isinstance(each, Figure | Fault)],
    )


def failing(name):
    """A launcher on which one worker fails."""
    failure = Failure(code="crashed", cause="it was made to")
    return lambda worker, task: failure if worker.name == name else in_this_process(worker, task)


def told(installation, at):
    """The warnings of the next brief that came from an evaluation."""
    codes = (warning["code"] for warning in installation.run(at)["warnings"])
    return [code.removeprefix("evaluation_") for code in codes if code.startswith("evaluation_")]


def figures(evaluation):
    return {measure.name: measure.value for measure in evaluation.measures}


def codes(evaluation):
    return [fault.code for fault in evaluation.faults]


def record_call(installation, at, **changes):
    """One call to a model, of 120 tokens."""
    call = {"call_id": "c", "run_id": "r", "source_id": "s", "model": "small", "result": "answered"}
    usage = Usage(at=at, tasks=(), input_tokens=100, output_tokens=20, **call | changes)
    Ledger(installation.home.ledger(USAGE_LEDGER), Usage).append(usage)
