"""A watchdog: silence is nothing, output is an item, and failure is an alert."""

from datetime import timedelta
from pathlib import PurePath

from cos_assets.children.script_runner import ScriptRequest
from cos_assets.tasks.outing import Outing
from resources.alerts import raise_alert
from resources.processes import Failure, ask_child
from resources.tasks.script import ScriptRun
from rules.inbox import gist
from rules.plain_text import counted
from rules.records.base import Notice, sha256
from rules.tasks.records import Ending, Tick
from rules.tasks.wording import lines_of, storable

_START_UP = 60  # seconds for the process around the script, on a busy machine
_RETOLD = timedelta(days=1)  # often enough that its item doesn't age out while the output lasts
_LAST_LINES = 10


def run_watchdog(outing: Outing) -> Tick:
    task, terms = outing.task, outing.without_secrets()
    folder = outing.home.task_folder(outing.name)
    folder.mkdir(parents=True, exist_ok=True)
    secrets = (*terms.hidden, *outing.home.secrets.glob("*"))
    done = ask_child(
        "cos_assets.children.script_runner",
        ScriptRequest(command=task.command, seconds=task.seconds, folder=folder, secrets=secrets),
        ScriptRun,
        task.seconds + _START_UP,
        confinement=terms.model_copy(update={"scratch": folder}),
    )
    if isinstance(done, Failure):
        return outing.tick(Ending.FAILED, f"{done.cause[:1].upper()}{done.cause[1:]}.")
    if done.exposed:
        text = "This machine can't hide your password files from watchdog scripts. Run: cos doctor"
        raise_alert(outing.home, outing.at, Notice(code="task_unconfined", text=text), key="task unconfined")
    if done.status != 0:
        last = (*lines_of(done.output)[-_LAST_LINES:], *lines_of(done.errors)[-_LAST_LINES:])
        return outing.tick(
            Ending.FAILED, _how(done.status, task.seconds), storable(last, outing.settings.work)
        )
    if not (lines := lines_of(done.output)):
        outing.remember(told="", told_at=None)
        return outing.tick(Ending.SILENT, "It printed nothing.")
    return _tell(outing, lines)


def _tell(outing: Outing, lines: tuple[str, ...]) -> Tick:
    """The same output is recorded once a day. One that differs only in its figures is not parked again."""
    state, text = outing.state, "\n".join(lines)
    told = f"{sha256(gist(text))} {sha256(text)}"
    if told == state.told and state.told_at and abs(outing.at - state.told_at) < _RETOLD:
        first, *rest = storable(lines, outing.settings.work)
        return outing.tick(Ending.FOUND, first, rest)
    park = told.split()[:1] != state.told.split()[:1]
    tick = outing.report(PurePath(outing.task.command[0]).name, lines, park=park)
    outing.remember(told=told, told_at=outing.at)
    return tick


def _how(status: int | None, seconds: int) -> str:
    if status is None:
        return f"Its script timed out after {counted(seconds, 'second')}, and was ended."
    return f"Its script ended with {f'signal {-status}' if status < 0 else f'status {status}'}."
