"""`cos cleanup`."""

from dataclasses import asdict
from datetime import datetime

import click

from cos_assets.cli.options import at_option, json_option, say, say_json
from resources.home import Home
from rules.plain_text import counted, megabytes

_SHOWN = 20


@click.group(invoke_without_command=True)
@click.option("--all", "show_all", is_flag=True, help=f"List every proposal, not only the {_SHOWN} largest.")
@at_option
@json_option
@click.pass_context
def cleanup(context: click.Context, show_all: bool, at: datetime, as_json: bool) -> None:
    """List what could be deleted to free space. This deletes nothing.

    \b
    Example:
      cos cleanup
    """
    if context.invoked_subcommand:
        if show_all:
            raise click.UsageError("--all only lists. Each item is approved alone: cos cleanup remove ID")
        return
    from resources.cleanup import proposals
    from resources.config import load_config
    from resources.disk import space

    home = Home.existing()
    settings, left = load_config(home).settings, space(home)
    found, low = proposals(home, settings, at), left.is_low(settings.disk)
    if as_json:
        listed = [{"id": proposal.id, **asdict(proposal)} for proposal in found]
        say_json({"free": left.free, "low": low, "proposals": listed})
        return
    say(f"{megabytes(left.free)} free{', which is low' if low else ''}.")
    for proposal in found if show_all else found[:_SHOWN]:
        say(f"\n[{proposal.id}] {proposal.what}, {megabytes(proposal.size)}")
        say(f"  {proposal.item}\n  {proposal.loses}")
    if not show_all and (rest := found[_SHOWN:]):
        total = megabytes(sum(proposal.size for proposal in rest))
        say(f"\nAnd {counted(len(rest), 'smaller item')}, {total} in all: cos cleanup --all")
    say(
        "\nTo approve and delete one: cos cleanup remove ID"
        if found
        else "cos has nothing that it can spare."
    )


@cleanup.command()
@click.argument("proposal_id", metavar="ID")
@at_option
@json_option
def remove(proposal_id: str, at: datetime, as_json: bool) -> None:
    """Approve the deletion of exactly one proposed item, and delete it. This can't be undone.

    \b
    Example:
      cos cleanup remove 5d41402a
    """
    from resources.cleanup import remove as remove_one
    from resources.config import load_config

    home = Home.existing()
    proposal, result = remove_one(home, load_config(home).settings, proposal_id, at)
    if as_json:
        say_json(result.model_dump(mode="json"))
    else:
        say(f"Deleted {proposal.item} ({megabytes(proposal.size)}), under approval {result.approval_id}.")
