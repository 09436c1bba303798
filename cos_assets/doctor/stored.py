"""What the stored record shows: whether it is whole, and whether the model last answered."""

from collections.abc import Iterator

from cos_assets.doctor.checkup import Checkup, Diagnosis, advice, ok, problem
from resources.audit import audit
from resources.ledger import Ledger
from rules.plain_text import counted
from rules.records.usage import USAGE_LEDGER, CallResult, Usage


def artefacts(checkup: Checkup) -> Iterator[Diagnosis]:
    if damage := audit(checkup.home):
        text = f"{counted(len(damage), 'problem')}: {damage[0].subject} {damage[0].reason}."
        yield problem(text, "For the whole list, run: cos verify")
    else:
        yield ok("Every hash holds.")


def model(checkup: Checkup) -> Iterator[Diagnosis]:
    """From the usage ledger: a trial request would cost money, and prove less than a real one."""
    if not checkup.settings.model.url:
        yield ok("No model server is set, and none is needed.")
        return
    last = Ledger(checkup.home.ledger(USAGE_LEDGER), Usage).last()
    fix = "Check model.url and model.name, and that the server is running."
    if last is None:
        yield advice(
            "No request has reached the model yet.", f"If new mail has come since you set it up: {fix}"
        )
    elif last.result is CallResult.ANSWERED:
        yield ok(f"It last answered at {checkup.local(last.at)}.")
    else:
        yield advice(f"Its last call, at {checkup.local(last.at)}, ended as {last.result}.", fix)
