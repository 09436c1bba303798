"""`cos model`."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cos_assets.cli.model_viewer import open_viewer
from cos_assets.cli.options import at_option, json_option, say, say_json
from cos_assets.cli.progress import working
from resources.home import Home
from rules.errors import InputError

if TYPE_CHECKING:
    from resources.personal_model.store import Store

_NOT_BUILT = "The personal model has not been built yet. Run: cos model build"


@click.group()
def model() -> None:
    """The personal model: who and what your mail, contacts, facts, memos and activity are about.

    \b
    Example:
      cos model build
    """


model.add_command(open_viewer)


def _store() -> "Store":
    """With a word on stderr if what follows may be incomplete."""
    from resources.personal_model.store import Store, last_build

    home = Home.existing()
    last = last_build(home)
    if last is None:
        say(_NOT_BUILT, err=True)
    elif last.status != "complete":
        say(f"The last build is {last.status}. To see why, run: cos model status", err=True)
    return Store(home)


@model.command()
@at_option
@json_option
def build(at: datetime, as_json: bool) -> None:
    """Take in what is new, and bring the model up to date. A degraded build exits with 1.

    \b
    Example:
      cos model build
    """
    from cos_assets.personal_model.building import build_model
    from export.model_report import build_text
    from resources.config import load_config

    home = Home.existing()
    with working("Building the personal model"):
        built = build_model(home, at)
    if as_json:
        say_json(built.model_dump(mode="json"))
    else:
        say(build_text(built, load_config(home).settings.zone))
    raise SystemExit(1 if built.failures else 0)


@model.command()
@json_option
def status(as_json: bool) -> None:
    """Show how each stage of the last build went.

    \b
    Example:
      cos model status
    """
    from cos_assets.personal_model.building import LOCK
    from export.model_report import build_text
    from resources.config import load_config
    from resources.personal_model.store import last_build
    from resources.recent_runs import is_locked

    home = Home.existing()
    last, running = last_build(home), is_locked(home, LOCK)
    if as_json:
        say_json((last.model_dump(mode="json") if last else {"status": "never_built"}) | {"running": running})
    else:
        say(build_text(last, load_config(home).settings.zone, running) if last else _NOT_BUILT)
    raise SystemExit(1 if last and last.status != "complete" and not running else 0)


@model.command()
@click.option("--unredacted", is_flag=True, help="Keep names, addresses, quotes and sensitive domains.")
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@json_option
def export(unredacted: bool, output: Path | None, as_json: bool) -> None:
    """Print the snapshot as JSON, redacted unless you ask otherwise.

    \b
    Example:
      cos model export --output model.json
    """
    from resources.files import write_atomically
    from rules.personal_model.redaction import redacted

    store = _store()
    snapshot = store.snapshot()
    if not unredacted:
        snapshot = redacted(store.composition, snapshot, frozenset(store.settings.assistant.hidden_domains))
    if output:
        write_atomically(output, snapshot.model_dump_json() + "\n")
        say(f"The {'whole' if unredacted else 'redacted'} snapshot is in {output}", err=True)
    else:
        say_json(snapshot.model_dump(mode="json"))


@model.command()
@click.argument("element_id", metavar="[ID]", required=False)
@click.option("--all", "every_source", is_flag=True, help="List every source, and not only the newest.")
@json_option
def show(element_id: str | None, every_source: bool, as_json: bool) -> None:
    """Show the model in outline, or one element with its parts and its evidence.

    \b
    Example:
      cos model show p4kq7m2xa
    """
    from export.model_report import evidence_text, overview_text
    from resources.personal_model import evidence
    from resources.personal_model.store import unknown_element

    store = _store()
    if element_id is None:
        snapshot = store.snapshot()
        say_json(snapshot.model_dump(mode="json")) if as_json else say(overview_text(snapshot))
    elif found := evidence(store.home, element_id, every_source=every_source):
        say_json(found.model_dump(mode="json")) if as_json else say(evidence_text(found, store.settings.zone))
    else:
        raise unknown_element(element_id)


@model.command()
@click.argument("words", metavar="NAME", nargs=-1, required=True)
@json_option
def who(words: tuple[str, ...], as_json: bool) -> None:
    """Say who a person or an organisation is to you. Give a name, an address or a role.

    \b
    Example:
      cos model who priya
    """
    from export.model_report import evidence_text
    from rules.personal_model.questions import parties_named
    from rules.personal_model.snapshot import evidence_in

    store = _store()
    snapshot = store.snapshot()
    parties = parties_named(snapshot, " ".join(words))
    found = list(filter(None, (evidence_in(snapshot, each.id) for each in parties[:20])))
    if as_json:
        say_json([each.model_dump(mode="json") for each in found])
    elif len(found) == 1:
        say(evidence_text(found[0], store.settings.zone))
    elif found:
        rows = (f"[{each.id}] {each.label}: {each.summary}" for each in parties[:20])
        say("\n".join([*rows, f"{len(parties)} match. For the evidence on one, run: cos model show ID"]))
    else:
        say("The model knows nobody by that name.")


@model.command()
@click.argument("words", metavar="WORDS", nargs=-1, required=True)
@json_option
def last(words: tuple[str, ...], as_json: bool) -> None:
    """Say when you last dealt with a person or a matter.

    \b
    Example:
      cos model last water bill
    """
    from export.model_report import dealings_text
    from rules.personal_model.questions import last_dealings

    store = _store()
    found = last_dealings(store.composition, " ".join(words))
    say_json(found.model_dump(mode="json")) if as_json else say(dealings_text(found, store.settings.zone))


@model.command()
@click.argument("element_id", metavar="ID")
@click.option("--name", help="What to call it.")
@click.option("--summary", help="What to say of it.")
@click.option("--same-as", metavar="ID", help="The point that this one is to be merged into.")
@at_option
def correct(
    element_id: str, name: str | None, summary: str | None, same_as: str | None, at: datetime
) -> None:
    """Correct an element. Every later build keeps the correction.

    \b
    Example:
      cos model correct p4kq7m2xa --name "Priya Nair" --summary "My oldest friend."
    """
    from cos_assets.personal_model.correcting import correct_element

    if name is None and summary is None and same_as is None:
        raise InputError("Say what to correct: give --name, --summary or --same-as.")
    say(correct_element(Home.existing(), element_id, at, name=name, summary=summary, same_as=same_as))


@model.command()
@click.argument("element_id", metavar="ID")
@at_option
def forget(element_id: str, at: datetime) -> None:
    """Take an element out of the model, with all that rests on it. Its sources are not touched.

    \b
    Example:
      cos model forget p4kq7m2xa
    """
    from cos_assets.personal_model.correcting import forget_element

    say(forget_element(Home.existing(), element_id, at))
