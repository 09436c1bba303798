"""`cos demo`."""

import shlex
import tempfile
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

import click

from cos_assets.cli.options import at_option, json_option, say
from cos_assets.cli.progress import working
from cos_assets.cli.run import print_brief
from resources.home import Home
from rules.errors import InputError


@click.command()
@click.option(
    "--keep", type=click.Path(file_okay=False, path_type=Path), help="Keep its home in this new folder."
)
@at_option
@json_option
def demo(keep: Path | None, at: datetime, as_json: bool) -> None:
    """Run the real graph on an invented week of mail, money, memos and events, and print the brief.

    It uses a home of its own, and leaves yours alone. A home that is kept gets a personal model too.

    \b
    Example:
      cos demo --keep demo-home
    """
    if keep and keep.exists() and any(keep.iterdir()):
        raise InputError(f"{keep} is not empty. Give --keep a new folder.")
    with ExitStack() as stack:
        home = Home(
            (keep or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cos-demo-")))).absolute()
        )
        with working("Reading the sample week"):
            from cos_assets.activity import take_in
            from cos_assets.children.readiness import prepare_stages

            prepare_stages()
            from cos_assets.launch import launch_brief

            furnish_week(home, at)
            take_in(home, at)
            receipt = launch_brief(home, at)
        print_brief(home, receipt, as_json)
    if keep:
        from cos_assets.personal_model.building import build_model

        with working("Building the personal model"):
            build_model(home, at)
        there = f"COS_HOME={shlex.quote(str(home.root))}"
        say(f"\nTo look around: {there} cos items", err=True)
        say(f"To explore the personal model: {there} cos model open", err=True)


def furnish(home: Home, at: datetime) -> None:
    from zoneinfo import ZoneInfo

    from fixtures.sample_mailbox import OPERATOR, WORK_DOMAIN, sample_messages
    from resources.new_home import create_home

    zone, mailbox = "Australia/Sydney", home.root / "sample-mailbox"
    source = {"kind": "mail-folder", "path": str(mailbox)}
    create_home(
        home,
        {"timezone": zone, "addresses": [OPERATOR], "work.domains": [WORK_DOMAIN], "sources.sample": source},
    )
    mailbox.mkdir()
    for number, raw in enumerate(sample_messages(at.astimezone(ZoneInfo(zone)))):
        (mailbox / f"{number:02}.eml").write_bytes(raw)


def furnish_week(home: Home, at: datetime) -> None:
    """The sample mailbox, and every other domain's fixture."""
    from importlib import import_module
    from importlib.util import find_spec

    from cos_assets.domains import DOMAINS
    from resources.config import load_config

    furnish(home, at)
    local = at.astimezone(load_config(home).settings.zone)
    for name in filter(lambda name: find_spec(f"fixtures.week.{name}"), DOMAINS):
        folder = home.root / "sample-week" / name
        folder.mkdir(parents=True)
        import_module(f"fixtures.week.{name}").furnish(home, folder, local)
