"""`cos proposals`: the review queue."""

from datetime import datetime
from typing import TYPE_CHECKING, BinaryIO

import click

from cos_assets.cli.options import at_option, json_option, say, say_json
from resources.home import Home
from rules.errors import InputError
from rules.plain_text import one_line

if TYPE_CHECKING:
    from resources.proposals import Proposals
    from rules.proposals import Decision, Proposed


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def proposals(context: click.Context, as_json: bool) -> None:
    """Review suggested rules, skills and merges. None takes effect until you accept it.

    \b
    Example:
      cos proposals
    """
    if context.invoked_subcommand is None:
        context.invoke(list_proposals, as_json=as_json)


@proposals.command("list")
@click.option("--all", "everything", is_flag=True, help="Also list what was accepted or rejected.")
@json_option
def list_proposals(everything: bool, as_json: bool) -> None:
    """List the proposals that are waiting.

    \b
    Example:
      cos proposals list --all
    """
    _say_all([pair for pair in _queue().every() if everything or not pair[1]], as_json, "None is waiting.")


@proposals.command()
@click.argument("proposal_id", metavar="ID")
@json_option
def show(proposal_id: str, as_json: bool) -> None:
    """Show one proposal in full.

    \b
    Example:
      cos proposals show p3
    """
    proposed, decision = _queue().named(proposal_id)
    if as_json:
        say_json(_row(proposed, decision))
        return
    suggestion = proposed.suggestion
    parts = (_line(proposed, decision), suggestion.body, suggestion.command, decision and decision.reason)
    say("\n\n".join(part.strip() for part in parts if part))


@proposals.command()
@click.argument("proposal_id", metavar="ID")
@at_option
def accept(proposal_id: str, at: datetime) -> None:
    """Accept a proposal, and say what that changed.

    \b
    Example:
      cos proposals accept p3
    """
    say(_queue().decide(proposal_id, "accepted", at))


@proposals.command()
@click.argument("proposal_id", metavar="ID")
@click.option("--reason", default="", help="Kept with the decision.")
@at_option
def reject(proposal_id: str, reason: str, at: datetime) -> None:
    """Reject a proposal. It stays on record, and cos does not suggest it again.

    \b
    Example:
      cos proposals reject p3 --reason "I want those"
    """
    say(_queue().decide(proposal_id, "rejected", at, one_line(reason, 500)))


@proposals.command()
@click.argument("name")
@click.argument("file", type=click.File("rb"))
@at_option
@json_option
def skill(name: str, file: BinaryIO, at: datetime, as_json: bool) -> None:
    """Propose a skill: a procedure in Markdown, from FILE or from - for standard input.

    \b
    Example:
      cos proposals skill renew-visa steps.md
    """
    from resources.config import typed_text
    from resources.proposals import LONGEST_SKILL, skill_suggestion

    queue, text = _queue(), typed_text(file.read(LONGEST_SKILL * 4 + 4))
    if "\0" in text:
        raise InputError("That file is not text. Nothing was proposed. Save it as plain text or Markdown.")
    proposed = queue.submit(skill_suggestion(name, text), at, "cli")
    _say_all([(proposed, None)] if proposed else [], as_json, "It has been proposed before.")


@proposals.command()
@at_option
@json_option
def scan(at: datetime, as_json: bool) -> None:
    """Look for repeated corrections and near-duplicate skills now, as the weekly evaluation does.

    \b
    Example:
      cos proposals scan
    """
    _say_all([(each, None) for each in _queue().scan(at)], as_json, "There is nothing new to propose.")


def _queue() -> "Proposals":
    from resources.proposals import Proposals

    return Proposals(Home.existing())


def _say_all(pairs: list[tuple["Proposed", "Decision | None"]], as_json: bool, if_none: str) -> None:
    if as_json:
        say_json([_row(*pair) for pair in pairs])
    else:
        say("\n".join(_line(*pair) for pair in pairs) or if_none)


def _line(proposed: "Proposed", decision: "Decision | None") -> str:
    tags = [proposed.duplicate_of and f"duplicate of {proposed.duplicate_of}", decision and decision.verdict]
    marks = "".join(f" [{tag}]" for tag in tags if tag)
    return f"{proposed.proposal_id}  {proposed.suggestion.kind:7}  {proposed.suggestion.title}{marks}"


def _row(proposed: "Proposed", decision: "Decision | None") -> dict[str, object]:
    return {
        "id": proposed.proposal_id,
        **proposed.model_dump(mode="json", include={"at", "via", "duplicate_of"}),
        **proposed.suggestion.model_dump(mode="json", exclude={"key"}),
        "state": decision.verdict if decision else "waiting",
        "decision": decision and decision.model_dump(mode="json", include={"at", "reason"}),
    }
