"""What `cos up` does from one second to the next."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from logging.handlers import RotatingFileHandler
from pathlib import Path
from threading import Event

from cos_assets import parts
from cos_assets.dagster_home import write_dagster_yaml
from cos_assets.domains import begun_domains
from cos_assets.domains.declaration import Domain
from cos_assets.supervisor import Death, Supervisor, log
from resources.alerts import raise_alert
from resources.config import load_config
from resources.home import Home
from resources.recent_runs import is_locked
from resources.tasks.store import is_running
from rules.plain_text import counted
from rules.records.base import Notice
from rules.records.settings import Settings

_LOG_BYTES = 1_000_000
_LOOK_SECONDS = 5  # for a domain's first fact; a change to the config is seen at once
_DEATHS_WORTH_A_WARNING = 5
_DAGSTER = (parts.CODE, parts.DAEMON, parts.UI)


def keep_up(home: Home, supervisor: Supervisor, code: Path, stop: Event, say: Callable[[str], None]) -> None:
    loaded = load_config(home).settings
    begun = begun_domains(loaded, home)
    followed, look_at = "", 0.0
    with _bounded_log(home):
        try:
            while not stop.is_set():
                # A full or missing disk must not take down the parts that still work.
                with suppress(OSError):
                    stamp = _config_stamp(home)
                    if stamp != followed or time.monotonic() >= look_at:
                        look_at = time.monotonic() + _LOOK_SECONDS
                        loaded = _follow_config(home, supervisor, loaded, say)
                        begun = _follow_domains(home, supervisor, loaded, begun)
                        followed = stamp if loaded == load_config(home).settings else ""  # a run held it up
                with suppress(OSError):
                    _prepare_storage(home, supervisor, code)
                for death in supervisor.tend(time.monotonic()):
                    with suppress(OSError):
                        _report(home, death, say)
                time.sleep(0.5)
        finally:
            supervisor.stop()


def _config_stamp(home: Home) -> str:
    with suppress(OSError), os.scandir(home.config) as files:
        return repr(sorted((file.name, file.inode(), file.stat().st_ctime_ns) for file in files))
    return "unreadable"


def _prepare_storage(home: Home, supervisor: Supervisor, code: Path) -> None:
    """At the start, and whenever Dagster's folder has been deleted from under it."""
    if not home.dagster_workspace.exists():
        home.log("up").parent.mkdir(parents=True, exist_ok=True)
        for handler in log.handlers:
            handler.close()  # its file may have gone too, and the next line opens it afresh
        write_dagster_yaml(home)
        parts.write_workspace(home, code)
        supervisor.stop(*_DAGSTER)


def _follow_config(
    home: Home, supervisor: Supervisor, loaded: Settings, say: Callable[[str], None]
) -> Settings:
    """Runs read the config for themselves. Only what is fixed when a part starts needs it started again."""
    settings = load_config(home).settings
    if _timing(settings) != _timing(loaded):
        if _is_busy(home, loaded):
            return loaded
        supervisor.stop(*_DAGSTER)
        say("The schedule or the time zone has changed. Loading it.")
    if settings.phone != loaded.phone:
        supervisor.stop(parts.ENDPOINT)
    return settings


def _follow_domains(
    home: Home, supervisor: Supervisor, settings: Settings, loaded: list[Domain]
) -> list[Domain]:
    """The brief's job gains a domain's steps with its first source or fact."""
    begun = begun_domains(settings, home)
    if begun == loaded or _is_busy(home, settings):
        return loaded
    supervisor.stop(*_DAGSTER)
    return begun


def _is_busy(home: Home, settings: Settings) -> bool:
    """A run or a task is a child of the code server, and would end with it."""
    return is_locked(home, "run") or any(is_running(home, name) for name in settings.tasks)


def _timing(settings: Settings) -> object:
    return settings.timezone, settings.schedules, {name: task.timing for name, task in settings.tasks.items()}


def _report(home: Home, death: Death, say: Callable[[str], None]) -> None:
    name, path = death.part.name, home.log("up")
    say(f"The {name} stopped, and starts again in {counted(death.pause, 'second')}. Its output is in {path}")
    if death.in_a_row == _DEATHS_WORTH_A_WARNING:
        now = datetime.now(UTC)
        text = f"cos up's {name} stopped {death.in_a_row} times in a row. See {home.relative(path)}."
        raise_alert(home, now, Notice(code="part_failing", text=text), key=f"part {name} {now.date()}")


class _QuietLog(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """On a full disk the line is lost. The default would print a traceback for each."""


@contextmanager
def _bounded_log(home: Home) -> Iterator[None]:
    handler = _QuietLog(home.log("up"), maxBytes=_LOG_BYTES, backupCount=1, encoding="utf-8", delay=True)
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        with suppress(OSError):
            handler.close()
