"""How the last run of a domain that runs apart from the brief went."""

from pydantic import Field, ValidationError

from resources.files import write_atomically
from resources.home import Home
from rules.records.base import Instant, Notice, Record


class LastRun(Record):
    """It only sums up artefacts, so if it is lost the domain merely runs again."""

    schema_name: str = Field("last-run/v1", alias="schema")
    at: Instant
    stamp: str = ""  # of all that it read, if nothing was left undone; while that holds, no run is due
    problems: tuple[Notice, ...] = ()
    warnings: tuple[Notice, ...] = ()


def last_run(home: Home, domain: str) -> LastRun | None:
    try:
        return LastRun.model_validate_json(home.last_run(domain).read_bytes())
    except (OSError, ValidationError):
        return None


def note_run(home: Home, domain: str, run: LastRun) -> None:
    write_atomically(home.last_run(domain), run.model_dump_json(indent=1) + "\n")
