"""`cos rules backtest`: try a changed rule pack on the mail that is already stored."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cos_assets.cli.options import json_option, say, say_json
from rules.errors import InputError
from rules.plain_text import counted, one_line

if TYPE_CHECKING:
    from cos_assets.backtest import Backtest, Change
    from rules.records.finding import Finding

_DOMAIN = "email"
_MOST_LISTED = 20


@click.group()
def rules() -> None:
    """Work on your own mail rules.

    \b
    Example:
      cos rules backtest new-rules.toml
    """


@rules.command()
@click.argument("pack", required=False, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--all", "everything", is_flag=True, help=f"List every change, not {_MOST_LISTED} of each sort."
)
@json_option
def backtest(pack: Path | None, everything: bool, as_json: bool) -> None:
    """Show what PACK would have done to your stored mail, in place of your present rules.

    With no PACK, it shows what your present rules add to the built-in ones. Nothing is changed.
    The exit status is 1 if part of the pack or of the stored mail had to be left out.

    \b
    Example:
      cos rules backtest new-rules.toml
    """
    from cos_assets.backtest import compare
    from cos_assets.domains import DOMAINS
    from resources.config import load_config
    from resources.home import Home

    home, domain = Home.existing(), DOMAINS[_DOMAIN]
    settings, installed = load_config(home).settings, home.rule_pack(_DOMAIN)
    if pack and installed.exists() and pack.samefile(installed):
        pack = None
    proposed, faults = domain.load_judge(settings, pack or installed)
    if broken := [fault.text for fault in faults if fault.code == "rule_pack_broken"]:
        raise InputError(broken[0])
    present, _ = domain.load_judge(settings, installed if pack else None)
    result = compare(home, settings, domain, present, proposed)
    warnings = [fault.text for fault in faults]
    if result.damaged:
        warnings.append(f"{counted(result.damaged, 'damaged collection')} left out. Run: cos verify")
    if as_json:
        changes = [_row(change) for change in result.changes]
        say_json(
            {"judged": result.judged, "withheld": result.withheld, "changes": changes, "warnings": warnings}
        )
    else:
        say(_readable(result, everything, "your present rules" if pack else "the built-in rules alone"))
        if pack and not warnings:
            say(f"\nNothing was changed. To use it for new mail, copy it to {installed}")
    for warning in warnings:
        say(warning, err=True)
    if warnings:
        sys.exit(1)


def _row(change: "Change") -> dict[str, Any]:
    def verdict(finding: "Finding") -> dict[str, Any]:
        amount = None if finding.amount is None else f"{finding.amount:f}"
        return {
            "visibility": finding.visibility,
            "rule": finding.rule_id,
            "due": finding.due,
            "amount": amount,
        }

    cited = change.after.source_citation.model_dump(mode="json")
    return cited | {"change": change.sort, "before": verdict(change.before), "after": verdict(change.after)}


def _readable(result: "Backtest", everything: bool, baseline: str) -> str:
    judged = counted(result.judged, "stored message")
    lines = [f"Against {baseline}, {len(result.changes):,} of {judged} would be judged differently."]
    if result.withheld:
        lines.append(
            f"Only the headers of {result.withheld:,} could be tried, as their text is never stored."
        )
    for sort in ("lowered", "raised", "changed"):
        changes = [change for change in result.changes if change.sort == sort]
        listed = changes if everything else changes[:_MOST_LISTED]
        lines += ["", f"{sort.upper()} ({len(changes):,})"] * bool(changes)
        for before, after in listed:
            cited = after.source_citation
            lines.append(f"  {cited.dated:%Y-%m-%d}  {one_line(cited.sender)}: {one_line(cited.subject, 80)}")
            lines.append(f"    {_verdict(before)} -> {_verdict(after)}")
        if more := len(changes) - len(listed):
            lines.append(f"  and {more:,} more, which --all lists")
    return "\n".join(lines)


def _verdict(finding: "Finding") -> str:
    facts = [finding.rule_id, finding.deadline and f"due {finding.deadline}", finding.amount]
    return f"{finding.visibility} ({', '.join(str(fact) for fact in facts if fact)})"
