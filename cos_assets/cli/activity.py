"""`cos activity`."""

from datetime import UTC, date, datetime, timedelta
from itertools import islice
from typing import TYPE_CHECKING

import click

from cos_assets.cli.options import Day, at_option, at_was_given, json_option, say, say_json
from resources.home import Home
from rules.errors import InputError
from rules.plain_text import counted, one_line

if TYPE_CHECKING:
    from rules.activity.records import Session

_OFF = "Activity capture is off, as it has no source. To add one, run: cos source add activity --help"


@click.group()
def activity() -> None:
    """See where you left off, from the screen activity that you choose to share.

    \b
    Example:
      cos activity left-off
    """


@activity.command()
@click.option("--from", "first", type=Day(), help="Only sessions on or after this day.")
@click.option("--to", "last", type=Day(), help="Only sessions on or before this day.")
@at_option
@json_option
def sessions(first: date | None, last: date | None, at: datetime, as_json: bool) -> None:
    """List the sessions, oldest first. New frames are taken in first.

    \b
    Example:
      cos activity sessions --from 2026-07-27 --json
    """
    from resources.config import load_config

    home = Home.existing()
    zone = load_config(home).settings.zone
    found = [
        each
        for each in _current(home, at)
        if (first or date.min) <= each.end.astimezone(zone).date()
        and each.start.astimezone(zone).date() <= (last or date.max)
    ]
    if as_json:
        fields = {"id", "start", "end", "apps", "cut"}
        say_json([each.model_dump(mode="json", include=fields) for each in found])
        return
    for each in found:
        start, end = each.start.astimezone(zone), each.end.astimezone(zone)
        title = max(each.titles, key=lambda seen: seen.last_at).text if each.titles else ""
        apps = one_line(", ".join(each.apps), 50)
        say(f"{start:%a %Y-%m-%d %H:%M}-{end:%H:%M}  {apps}  {one_line(title, 70)}")
    if not found:
        say("There is no session.")


@activity.command("left-off")
@click.argument("words", nargs=-1)
@click.option(
    "--limit", type=click.IntRange(1, 10_000), default=5, show_default=True, help="How many to list."
)
@at_option
@json_option
def left_off(words: tuple[str, ...], limit: int, at: datetime, as_json: bool) -> None:
    """Say where you left off or, given WORDS, when you last dealt with them.

    \b
    Example:
      cos activity left-off visa form
    """
    from resources.config import load_config
    from rules.activity import left_off as finding

    home = Home.existing()
    places = list(islice(finding.left_off(_current(home, at), " ".join(words)), limit))
    if as_json:
        say_json([place.model_dump(mode="json") for place in places])
        return
    zone = load_config(home).settings.zone
    for place in places:
        say(f"{place.line(zone)}  [{place.frame_id}]" + f"\n  {place.url}" * bool(place.url))
    if not places:
        say("No session shows those words." if words else "There is no session.")


@activity.command()
@click.argument("frame_id", metavar="ID")
@json_option
def frame(frame_id: str, as_json: bool) -> None:
    """Show one stored frame, such as `cos activity left-off` cites.

    \b
    Example:
      cos activity frame f19fac8b1c40-5d41402abc
    """
    from resources.activity import stored
    from resources.config import load_config
    from rules.gaps import local_time

    home = Home.existing()
    found = stored.frame(home, frame_id.strip().strip("[]").lower())
    if found is None:
        raise InputError(
            f'No frame has the id "{one_line(frame_id, 40)}". For ids, run: cos activity left-off'
        )
    if as_json:
        say_json(found.model_dump(mode="json"))
        return
    say(f'{local_time(load_config(home).settings, found.at)}, from "{found.source}"')
    quoted = (f"  > {line}" for line in found.text.splitlines())
    shown = ["It has expired."] if found.expired else [found.app, found.title, found.url, *quoted]
    say("\n".join(filter(None, shown)))


@activity.command()
@click.option("--minutes", type=click.IntRange(1, 1_000_000), help="Resume after this long.")
@at_option
def pause(minutes: int | None, at: datetime) -> None:
    """Store no frame that is dated from now until `cos activity resume`, whenever it is read.

    \b
    Example:
      cos activity pause --minutes 30
    """
    until = at + timedelta(minutes=minutes) if minutes else None
    _switch(at, paused=True, until=until)
    ending = (
        f"It resumes in {counted(minutes, 'minute')}." if minutes else "To go on, run: cos activity resume"
    )
    say(f"Activity capture is paused. {ending}")


@activity.command()
@at_option
def resume(at: datetime) -> None:
    """End a pause. Frames that are dated inside it are still never stored.

    \b
    Example:
      cos activity resume
    """
    say("Activity capture has resumed." if _switch(at, paused=False) else "Activity capture was not paused.")


@activity.command()
@at_option
@json_option
def status(at: datetime, as_json: bool) -> None:
    """Say whether capture is on, what is stored, and what is wrong. Nothing new is read.

    \b
    Example:
      cos activity status
    """
    from cos_assets.activity import capture_status
    from resources.config import load_config
    from rules.gaps import local_time

    home = Home.existing()
    settings, now = load_config(home).settings, capture_status(home, _exactly(at))
    if as_json:
        say_json(now.model_dump(mode="json"))
    else:
        until = f"until {local_time(settings, now.paused_until)}" if now.paused_until else "until resumed"
        say(
            {"off": _OFF, "on": "Activity capture is on.", "paused": f"Activity capture is paused {until}."}[
                now.state
            ]
        )
        for source in now.sources:
            latest = f", up to {local_time(settings, source.latest)}" if source.latest else ""
            say(f"  {source.name}: {counted(source.frames, 'frame')}{latest}")
        if now.last_run:
            kept = f"for {counted(now.retention_days, 'day')}" if now.retention_days else "with no limit"
            say(f"Last read {local_time(settings, now.last_run)}. Frames are kept {kept}.")
        for notice in (*now.problems, *now.warnings):
            say(f"Warning: {notice.text}")
    if now.problems:
        raise SystemExit(1)


def _current(home: Home, at: datetime) -> list["Session"]:
    from cos_assets.activity import take_in
    from cos_assets.domains.activity import ACTIVITY
    from resources.activity import stored
    from resources.config import load_config

    if not ACTIVITY.is_enabled(load_config(home).settings, home):
        say(_OFF, err=True)
    for notice in take_in(home, at):
        say(f"Warning: {notice.text}", err=True)
    return stored.sessions(home, at)


def _switch(at: datetime, *, paused: bool, until: datetime | None = None) -> bool:
    """Returns whether capture had been paused."""
    from resources.activity.guarding import pauses, switches
    from rules.activity.frames import to_millis
    from rules.activity.pauses import Switch

    home, at = Home.existing(), _exactly(at)
    was_paused = pauses(home).around(to_millis(at) - 1) or pauses(home).around(to_millis(at))
    if paused or was_paused:
        switches(home).append(Switch(at=at, paused=paused, until=until))
    return bool(was_paused)


def _exactly(at: datetime) -> datetime:
    """Frames are dated more finely than the whole second that commands go by."""
    return at if at_was_given() else datetime.now(UTC)
