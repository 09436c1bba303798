"""Adding and removing tasks. Only the command line calls this: no endpoint and no assistant can."""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime

from pydantic import ValidationError

from resources.config import file_of, read_typed_text, set_values
from resources.home import Home
from resources.tasks.store import save_state
from rules.errors import InputError
from rules.plain_text import one_line
from rules.records.settings import SOURCE_NAME, Settings, TaskSettings
from rules.tasks.records import TaskState


def checked_task(settings: Settings, name: str, values: Mapping[str, object]) -> TaskSettings:
    if not re.fullmatch(SOURCE_NAME, name):
        raise InputError("A name has up to 40 letters, digits, hyphens or underscores. Nothing was added.")
    # Its files are named after it, and some disks ignore case.
    if taken := next((each for each in settings.tasks if each.lower() == name.lower()), None):
        raise InputError(f'"{taken}" exists already. Choose another name, or run: cos task remove {taken}')
    try:
        return TaskSettings.model_validate({key: value for key, value in values.items() if value})
    except ValidationError as error:
        raise InputError(
            f"Nothing was added: {error.errors()[0]['msg'].removeprefix('Value error, ')}."
        ) from None


def add_task(home: Home, name: str, task: TaskSettings, at: datetime) -> None:
    save_state(home, name, TaskState(since=at))
    set_values(home, {f"tasks.{name}": task.model_dump(mode="json", exclude_defaults=True)})


def _is_written(home: Home, name: str) -> bool:
    """True even of one that the settings leave out for a fault."""
    with suppress(OSError, tomllib.TOMLDecodeError):
        return name in tomllib.loads(read_typed_text(home.config_file(file_of("tasks")))).get("tasks", {})
    return False


def named_task(settings: Settings, name: str) -> TaskSettings:
    if name not in settings.tasks:
        raise InputError(
            f'There is no task or watch "{one_line(name, 40)}". To list them, run: cos task list'
        )
    return settings.tasks[name]


def remove_task(home: Home, settings: Settings, name: str) -> None:
    """What it has found stays, in the inbox and as items."""
    if not (re.fullmatch(SOURCE_NAME, name) and _is_written(home, name)):
        named_task(settings, name)
    set_values(home, {f"tasks.{name}": None})
    home.task_state(name).unlink(missing_ok=True)
