"""`cos profile`: USER.md, one note at a time."""

from datetime import datetime
from typing import TYPE_CHECKING

import click

from cos_assets.cli.memory import opened_keeper, words_argument
from cos_assets.cli.options import at_option, json_option, say, say_json

if TYPE_CHECKING:
    from resources.memory.profile import ProfileEditor
    from rules.memory.profile import Note

_note_argument = click.argument("note_id", metavar="ID")


@click.group()
def profile() -> None:
    """Standing notes about you, in USER.md in the data home. You may also edit that file by hand.

    \b
    Example:
      cos profile show
    """


@profile.command()
@json_option
def show(as_json: bool) -> None:
    """List the notes with their ids. Each paragraph or list item is one note.

    \b
    Example:
      cos profile show
    """
    from resources.home import Home
    from resources.memory.profile import profile_notes

    home = Home.existing()
    notes, heading = profile_notes(home), ""
    if as_json:
        say_json([_row(note) for note in notes])
        return
    say(
        str(home.profile)
        if notes
        else f"There are no notes. Write in {home.profile}, or run: cos profile add"
    )
    for note in notes:
        if note.heading != heading:
            heading = note.heading
            say(f"\n{heading.upper()}")
        say(f"  {note.id}  {' '.join(note.text.split())}")


@profile.command()
@words_argument
@at_option
@json_option
def add(words: tuple[str, ...], at: datetime, as_json: bool) -> None:
    """Add a note at the end.

    \b
    Example:
      cos profile add "I prefer morning appointments"
    """
    _report("Added", _editor(at).add(" ".join(words)), as_json)


@profile.command()
@_note_argument
@words_argument
@at_option
@json_option
def amend(note_id: str, words: tuple[str, ...], at: datetime, as_json: bool) -> None:
    """Change the words of one note, and nothing else in the file.

    \b
    Example:
      cos profile amend p7kq2m9x4 "I prefer afternoon appointments"
    """
    _report("It is now", _editor(at).amend(note_id, " ".join(words)), as_json)


@profile.command()
@_note_argument
@at_option
@json_option
def forget(note_id: str, at: datetime, as_json: bool) -> None:
    """Remove one note, and nothing else in the file. No copy of it is kept.

    \b
    Example:
      cos profile forget p7kq2m9x4
    """
    _report("Removed", _editor(at).forget(note_id), as_json)


def _editor(at: datetime) -> "ProfileEditor":
    from resources.memory.profile import ProfileEditor

    keeper = opened_keeper(at)
    return ProfileEditor(keeper.home, keeper.settings.work, at)


def _row(note: "Note") -> dict[str, object]:
    return {"id": note.id, "heading": note.heading, "text": note.text, "line": note.start + 1}


def _report(verb: str, note: "Note", as_json: bool) -> None:
    if as_json:
        say_json(_row(note))
    else:
        say(f"{verb} {note.id}: {note.text}")
