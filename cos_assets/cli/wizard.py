"""The questions that `cos init` asks on a terminal. Nothing is saved until all of them are answered."""

import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import timedelta
from importlib.resources import files
from pathlib import Path
from zoneinfo import available_timezones

import click
import tzlocal
from pydantic import ValidationError

from cos_assets.cli.options import say
from cos_assets.cli.progress import working
from cos_assets.cli.run import print_brief
from cos_assets.cli.wizard_mailbox import SOURCE_NAME, Mailbox, ask_for_mailbox, saved_password
from resources.config import load_config
from resources.home import HOME_VARIABLE, Home
from resources.new_home import create_home
from rules.errors import CosError
from rules.records.settings import Settings

_SCAN = timedelta(days=730)
_LOWEST_PRIORITY = 19
_NEXT_STEPS = """
Two steps remain:
  cos service install   keeps it running without you
  cos phone setup       puts the brief on your phone"""


def set_up(home: Home, given: Mapping[str, object]) -> None:
    """`given` holds what the flags said. A home that already has its config is asked only for a mailbox."""
    values = dict(given)
    for ending in (signal.SIGHUP, signal.SIGTERM):  # so that these too clear away a password under trial
        signal.signal(ending, signal.default_int_handler)
    try:
        settings = load_config(home).settings
        has_sources = bool(settings.sources)  # a home that has lost only its system.toml
        if not home.config_file("system").exists():
            say("A few questions, then your first brief. Enter takes the answer in brackets.\n")
            _ask_about_operator(values)
            settings = _settings(values)
        mailbox = None if has_sources else ask_for_mailbox(settings)
    except (click.Abort, KeyboardInterrupt):
        raise CosError("\nSet-up stopped, and nothing was saved. To start again, run: cos init") from None
    _save(home, values, mailbox)
    say(f"\nThe data home is {home.root}")
    if has_sources:
        return
    if mailbox is None:
        say("To add a mailbox, run cos init again. To restore a backup: cos backup import PATH")
        return
    try:
        _first_brief(home)
    except (click.Abort, KeyboardInterrupt):
        say("\nYour answers are saved. For a brief, run: cos run")
    say(_NEXT_STEPS)


def _ask_about_operator(values: dict[str, object]) -> None:
    def ask(key: str, question: str, default: str | None, read: Callable[[str], object]) -> None:
        while key not in values:
            answer = read(click.prompt(question, default=default, show_default=bool(default)).strip())
            if fault := _fault(values | {key: answer}):
                say(f"  That won't do: {fault}.")
            else:
                values[key] = answer

    ask("timezone", "Time zone", _local_zone(), _zone_called)
    ask("addresses", "Your email address, then any others of yours", None, _words)
    ask("work.domains", "Work domains, whose mail is never stored (Enter for none)", "", _work_domains)
    order = "mdy" if values["timezone"] in _zones_of_the_us() else "dmy"
    ask("date_order", "Is 04/08 the 4th of August (dmy) or April 8 (mdy)?", order, str.lower)


def _settings(values: Mapping[str, object]) -> Settings:
    plain = {key: value for key, value in values.items() if key != "work.domains"}
    return Settings.model_validate(plain | {"work": {"domains": values.get("work.domains", ())}})


def _fault(values: Mapping[str, object]) -> str | None:
    try:
        settings = _settings(values)
    except ValidationError as error:
        reason = error.errors()[0]["msg"].removeprefix("Value error, ")
        return reason[:1].lower() + reason[1:]
    return "give at least one address" if "addresses" in values and not settings.addresses else None


def _words(answer: str) -> list[str]:
    """From a list as people type it, or as a mail program shows it: Ann Lee <ann@example.org>."""
    return re.findall(r"[^\s,;<>]+", re.sub(r"[^,;<>@]*<", " ", answer))


def _work_domains(answer: str) -> list[str]:
    return [] if answer.lower() in ("none", "no", "-") else [word.split("@")[-1] for word in _words(answer)]


def _local_zone() -> str | None:
    with suppress(LookupError, OSError, ValueError):
        return tzlocal.get_localzone_name()
    return None


def _zone_called(answer: str) -> str:
    """In any case, and by its city alone if that has one zone."""
    wanted = answer.lower().replace(" ", "_")
    exact = [zone for zone in available_timezones() if zone.lower() == wanted]
    by_city = [zone for zone in _zone_countries() if zone.lower().endswith(f"/{wanted}")]
    return found[0] if len(found := exact or by_city) == 1 else answer


def _zone_countries() -> dict[str, str]:
    lines = files("tzdata.zoneinfo").joinpath("zone.tab").read_text(encoding="utf-8").splitlines()
    return {row[2]: row[0] for row in (line.split("\t") for line in lines if not line.startswith("#"))}


def _zones_of_the_us() -> set[str]:
    named = {zone for zone, country in _zone_countries().items() if country == "US"}
    return named | {zone for zone in available_timezones() if zone.startswith("US/")}


def _save(home: Home, values: dict[str, object], mailbox: Mailbox | None) -> None:
    is_new, password_file = not home.root.exists(), None
    try:
        if mailbox:
            source = mailbox.source.model_dump(exclude_defaults=True)
            if mailbox.password:
                password_file = saved_password(mailbox.password)
                source["password_file"] = str(password_file)
                say(f"The password is saved in {password_file}, which only you can read.")
            values[f"sources.{SOURCE_NAME}"] = source
        create_home(home, values)
    except BaseException:
        if password_file:
            password_file.unlink()
        if is_new:
            shutil.rmtree(home.root, ignore_errors=True)
        raise


def _first_brief(home: Home) -> None:
    with working("Reading the last seven days"):
        from cos_assets.launch import launch_brief

        receipt = launch_brief(home)
    say("")
    print_brief(home, receipt)
    since = (receipt.run.at - _SCAN).date().isoformat()
    question = "\nScan the last two years in the background, for dates still ahead such as a visa's expiry?"
    if click.confirm(question, default=True):
        log = _start_scan(home, since)
        say(f"Scanning. What it finds joins a later brief, and its progress is in {log}")
    else:
        say(f"To do that later: cos backfill --since {since}")


def _start_scan(home: Home, since: str) -> Path:
    """In a session of its own, so that closing the terminal doesn't end it."""
    log = home.log("backfill")
    log.parent.mkdir(parents=True, exist_ok=True)
    program = f"import os; os.nice({_LOWEST_PRIORITY}); from cos_assets.cli import main; main()"
    with log.open("wb") as out:
        subprocess.Popen(
            [sys.executable, "-P", "-c", program, "backfill", "--since", since],
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=out,
            env=os.environ | {HOME_VARIABLE: str(home.root)},
            start_new_session=True,
        )
    return log
