"""A day in the life of a home, and its evaluation without the cost of a process."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from cos_assets.children.evaluator import run_evaluation
from cos_assets.evaluation.request import Request
from tests.support.installation import in_this_process
from tests.support.messages import message

BILL = message("Payment unsuccessful", "Your payment of AUD 84.20 failed. Please pay by 31 July 2026.")
LETTER = message("Garden news", "The wattle is out along the creek.", sender="Club <news@garden.example>")
SLOTS = ("05:00", "17:30", "21:30")


def local(time, day=0):
    """A time in Sydney, on Wednesday 29 July 2026 or so many days later."""
    moment = datetime.fromisoformat(f"2026-07-29T{time}").replace(tzinfo=ZoneInfo("Australia/Sydney"))
    return (moment + timedelta(days=day)).astimezone(ZoneInfo("UTC"))


def run_slots(installation, times=SLOTS, day=0, launch=in_this_process):
    for time in times:
        installation.run(local(time, day), launch, trigger="schedule", scheduled_for=local(time, day))


def evaluated(installation, period="daily", at=local("22:00")):  # noqa: B008
    return run_evaluation(Request(root=installation.home.root, period=period, at=at))


def figures(evaluation):
    return {measure.name: measure.value for measure in evaluation.measures}


def codes(evaluation):
    return [fault.code for fault in evaluation.faults]
