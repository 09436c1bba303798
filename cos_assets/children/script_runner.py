"""Runs one watchdog's script, which inherits this process's confinement and scrubbed environment."""

from contextlib import suppress
from pathlib import Path

from resources.processes import serve
from resources.tasks.offspring import leaving_nothing
from resources.tasks.script import ScriptRun, run_script
from rules.records.base import Record


class ScriptRequest(Record):
    command: tuple[str, ...]
    seconds: int
    folder: Path
    secrets: tuple[Path, ...]


def run(request: ScriptRequest) -> ScriptRun:
    with leaving_nothing():
        done = run_script(request.command, request.seconds, request.folder)
    return done.model_copy(update={"exposed": any(map(_is_readable, request.secrets))})


def _is_readable(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():  # one that is masked is no longer a regular file
            path.open("rb").close()
            return True
    return False


if __name__ == "__main__":
    serve(ScriptRequest, run)
