"""The system's evaluation of itself. It never imports Dagster."""

from datetime import datetime

from cos_assets.evaluation.request import Request
from cos_assets.privileges import confinement_of
from resources.alerts import raise_alert
from resources.config import load_config
from resources.home import Home
from resources.processes import Failure, ask_child
from rules.errors import CosError
from rules.records.base import Notice
from rules.records.evaluation import Evaluation, Period
from rules.records.run import Stage

__all__ = ["evaluate"]


def evaluate(home: Home, period: str, at: datetime) -> Evaluation:
    """Measure, record, and leave a warning for the next brief if anything has degraded.

    The work reads mail, so it is done in a child process, with no more reach than the verifier has.
    """
    settings = load_config(home).settings
    reply = ask_child(
        "cos_assets.children.evaluator",
        Request(root=home.root, period=Period(period), at=at),
        Evaluation,
        settings.limits.run_seconds,
        confinement=confinement_of(Stage.VERIFICATION, home, settings, {}),
    )
    if not isinstance(reply, Failure):
        return reply
    text = f"The {period} self-evaluation did not finish: {reply.cause}. Briefs go on. Run: cos doctor"
    notice = Notice(code="evaluation_failed", text=text)
    raise_alert(home, at, notice, key=f"{notice.code} {reply.code} {at:%G-%V}")
    raise CosError(text, notice.code)
