"""`cos run`, `cos brief` and `cos notes`."""

import gc
from contextlib import closing
from datetime import datetime
from typing import TYPE_CHECKING

import click

from cos_assets.cli.options import at_option, at_was_given, json_option, say, say_json
from cos_assets.cli.progress import working
from resources import layout
from resources.home import Home
from rules.errors import CosError

if TYPE_CHECKING:
    from rules.records.run import Receipt


@click.command()
@at_option
@json_option
def run(at: datetime, as_json: bool) -> None:
    """Read the sources, publish a brief, and print it.

    The exit status is 0 whenever a brief was published, with warnings or without.

    \b
    Example:
      cos run
    """
    gc.set_threshold(2_000_000)  # it imports, waits and ends, so a search for garbage would find none
    home = Home.existing()
    # Left to itself a run reads the clock once it has the lock, so waiting can't date it in the past.
    given = at if at_was_given() else None
    from cos_assets.children.readiness import prepare_stages, scan_ahead

    prepare_stages()
    await_scan = scan_ahead(home)
    with working("Transcribing"):
        from cos_assets.transcription import transcribe_quietly
        from resources.config import load_config

        settings = load_config(home).settings
        transcribe_quietly(home, settings, settings.voice.run_seconds)
    with working("Reading, judging and verifying"):
        from cos_assets.early_start import EarlyStart

        with closing(EarlyStart(home, given)) as early:
            from cos_assets.launch import launch_brief

            await_scan()
            receipt = launch_brief(home, given, early=early)
    print_brief(home, receipt, as_json)


@click.command()
@json_option
def brief(as_json: bool) -> None:
    """Print the latest brief again.

    \b
    Example:
      cos brief
    """
    home = Home.existing()
    print_brief(home, _last_receipt(home), as_json)


@click.command()
@json_option
def notes(as_json: bool) -> None:
    """List all the mail in which the latest brief found no action.

    \b
    Example:
      cos notes
    """
    from resources.artefacts import Artefact
    from rules.records.note import SenderNotes

    home = Home.existing()
    senders = list(Artefact(home, _last_receipt(home).artefact).records(layout.NOTES, SenderNotes))
    if as_json:
        say_json([each.model_dump() for each in senders])
        return
    lines = (f"{each.sender}: {subject}" for each in senders for subject in each.subjects)
    say("\n".join(lines) or "The latest brief had no notes.")


def print_brief(home: Home, receipt: "Receipt", as_json: bool = False) -> None:
    from resources.artefacts import Artefact

    path = Artefact(home, receipt.artefact).file(layout.PUBLICATION if as_json else layout.BRIEF_TEXT)
    say(path.read_text("utf-8").rstrip("\n"))


def _last_receipt(home: Home) -> "Receipt":
    from resources.publications import receipts

    last = receipts(home).last()
    if last is None:
        raise CosError("No brief has been published yet. Run: cos run")
    return last
