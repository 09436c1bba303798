"""`cos features`, `cos draft` and `cos fetch-labeller`."""

from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING

import click

from cos_assets.cli.options import at_option, json_option, say, say_json
from resources.home import Home
from rules.errors import InputError
from rules.plain_text import counted, one_line

if TYPE_CHECKING:
    from cos_assets.feature_report import FeatureStatus

_EXAMPLES = 5


@click.command()
@click.option("--all", "everything", is_flag=True, help=f"List every addition, and not the last {_EXAMPLES}.")
@at_option
@json_option
def features(everything: bool, at: datetime, as_json: bool) -> None:
    """Show what each model feature has earned in 14 days, and what it would have added.

    \b
    Example:
      cos features --all
    """
    from cos_assets.feature_report import FeatureReport
    from resources.config import load_config
    from rules.records.candidate import Feature

    home = Home.existing()
    settings = load_config(home).settings
    report = FeatureReport(home, settings, at)
    statuses, caps = [report.status(feature) for feature in Feature], report.caps()
    if as_json:
        say_json(
            {
                "features": [status.model_dump(mode="json") for status in statuses],
                "caps": [vars(cap) for cap in caps],
            }
        )
        return
    blocks = ["\n".join(_lines(status, everything)) for status in statuses]
    if settings.model.url:
        used = (f"{cap.figures} in {cap.window}" for cap in caps if cap.unit == "tokens" or cap.used)
        blocks.append(f"Used: {'; '.join(used)}.")
    elif not settings.model.embedded:
        blocks.append("No model is configured, and none is needed. To use one, set model.url and model.name.")
    say("\n\n".join(blocks))


def _lines(status: "FeatureStatus", everything: bool) -> Iterator[str]:
    lit = status.state == "visible"
    model = "no model" if status.model is None else status.model or "model.name is not set"
    yield f"{status.feature}: {status.state}" + (f", {model}" if status.state != "off" else "")
    yield from (f"  [{'x' if each.met else ' '}] {each.text}" for each in status.conditions)
    if status.state == "off":
        yield f"  To observe it: cos config set features.{status.feature}_observe true"
    elif status.earned:
        yield "  Earned." + (
            "" if lit else f" To show it: cos config set features.{status.feature}_visible true"
        )
    elif status.conditions:
        yield "  Not earned yet." + (" It is shown all the same, as you chose." if lit else "")
    for change in status.changes[-1:]:
        switch = f"{change.flag} = {str(change.value).lower()}"
        yield f"  Last switch: {switch} ({change.at:%Y-%m-%d}, {change.how})."
    if failed := status.failed_calls:
        causes = ", ".join(f"{result.replace('_', ' ')} {count}" for result, count in failed.items())
        yield f"  {sum(failed.values())} of {counted(status.calls, 'call')} failed: {causes}."
    if status.withheld:
        yield f"  Withheld for: {', '.join(f'{fault} {count}' for fault, count in status.withheld.items())}."
    if status.additions:
        yield f"  {'Added' if lit else 'Would have added'} {len(status.additions)}, all model inference:"
    for each in status.additions if everything else status.additions[:_EXAMPLES]:
        raises = " (raises it to review)" if each.raises else ""
        yield f'    "{one_line(each.source.subject, 60)}", {one_line(each.source.sender, 60)}{raises}'
        yield f'      {one_line(each.text, 300)} — the mail says: "{one_line(each.quote, 240)}"'
    if not everything and (rest := status.additions[_EXAMPLES:]):
        yield f"    And {counted(len(rest), 'earlier one')}. See: cos features --all"


@click.command()
@click.argument("item_id", metavar="ID")
@at_option
@json_option
def draft(item_id: str, at: datetime, as_json: bool) -> None:
    """Print a model's draft reply to an item, as Markdown to copy from. Nothing can send it.

    \b
    Example:
      cos draft k3f9
    """
    from resources.backlog import Backlog
    from resources.config import load_config
    from resources.item_store import ItemStore
    from rules.enrichment.drafts import draft_name
    from rules.records.run import Stage

    home = Home.existing()
    item = ItemStore(home).item(item_id, load_config(home).settings, at)
    names = [draft_name(piece.finding.source_id) for piece in reversed(item.evidence)]
    for verified in Backlog(home, item.domain).chain(Stage.VERIFICATION).newest_first():
        for name in names:
            if (verified.folder / name).exists():
                markdown = verified.file(name).read_text(encoding="utf-8")
                say_json({"id": item.id, "markdown": markdown}) if as_json else say(markdown.rstrip())
                return
    raise InputError(f"There is no draft for {item.id}. To see whether drafts are on, run: cos features")


@click.command("fetch-labeller")
def fetch_labeller() -> None:
    """Download the embedded labeller (23 MB) from Hugging Face. No run ever downloads it.

    \b
    Example:
      cos fetch-labeller && cos config set model.embedded true
    """
    from resources.config import load_config
    from resources.models import embedded

    home = Home.existing()
    model = load_config(home).settings.model
    folder = embedded.labeller_folder(home, model)
    embedded.fetch_labeller(folder)
    embedded.EmbeddedLabeller(folder)
    hint = "" if model.embedded else " To use it: cos config set model.embedded true"
    say(f"{embedded.REPOSITORY} is in {folder}, and loads.{hint}")
