"""`cos decision`: what was decided, on what grounds, and what came of it. Each is a fact."""

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING

import click

from cos_assets.cli.memory import opened_keeper, report_kept, words_argument
from cos_assets.cli.options import at_option, json_option, say, say_json
from rules.errors import InputError
from rules.plain_text import one_line

if TYPE_CHECKING:
    from resources.memory.keeper import Keeper
    from rules.decisions.record import Decision


@click.group()
def decision() -> None:
    """Keep a decision with its grounds, be asked about it later, and record what came of it.

    \b
    Example:
      cos decision list
    """


@decision.command()
@words_argument
@click.option(
    "--alternative", "alternatives", metavar="TEXT", multiple=True, help="What you did not choose. Repeats."
)
@click.option(
    "--assumption", "assumptions", metavar="TEXT", multiple=True, help="What the choice rests on. Repeats."
)
@click.option(
    "--review", metavar="DATE", help='When to look at it again, such as 2027-03-01 or "in 6 months".'
)
@at_option
@json_option
def add(
    words: tuple[str, ...],
    alternatives: Sequence[str],
    assumptions: Sequence[str],
    review: str | None,
    at: datetime,
    as_json: bool,
) -> None:
    """Record a decision.

    \b
    Example:
      cos decision add "Renew the lease" --alternative "move north" \\
        --assumption "the rent stays flat" --review "in 6 months"
    """
    from rules.decisions.wording import DECISIONS, statement_of
    from rules.memory.fact import Role

    keeper = opened_keeper(at)
    choice = keeper.understand(" ".join(words), DECISIONS).statement
    understood = keeper.understand(statement_of(choice, alternatives, assumptions, review), DECISIONS)
    if review is not None and not any(each.role is Role.REVIEW for each in understood.dates):
        raise InputError(
            f'"{one_line(review, 40)}" names no day. Nothing was stored. Write it as 2027-03-01.'
        )
    report_kept(keeper, keeper.remember(understood), as_json)


@decision.command()
@click.argument("decision_id", metavar="ID")
@words_argument
@at_option
@json_option
def outcome(decision_id: str, words: tuple[str, ...], at: datetime, as_json: bool) -> None:
    """Append what came of a decision. It ends the prompt to review it.

    \b
    Example:
      cos decision outcome f7kq2m9x "the rent rose by 12%"
    """
    from export.memory_report import kept_row
    from rules.memory.fact import typed_id
    from rules.memory.understanding import checked

    keeper = opened_keeper(at)
    named = [each for each in _decisions(keeper) if typed_id(decision_id) in (each.id, each.fact.fact_id)]
    if not named:
        raise InputError(f'No decision has the id "{one_line(decision_id, 40)}". See: cos decision list')
    kept = keeper.follow_up(
        named[0].fact.fact_id, f"Outcome: {checked(' '.join(words), keeper.settings.work)}"
    )
    if as_json:
        say_json(kept_row(kept))
    else:
        say(f'Added to "{named[0].reasoning.choice}", as {kept.fact.fact_id}. {kept.fact.statement}')


@decision.command("list")
@at_option
@json_option
@click.pass_context
def list_decisions(context: click.Context, at: datetime, as_json: bool) -> None:
    """List the decisions, oldest first, with their grounds and outcomes.

    \b
    Example:
      cos decision list --json
    """
    from cos_assets.cli.life import life
    from export.life_report import decision_row

    if as_json:
        say_json([decision_row(each) for each in _decisions(opened_keeper(at))])
    else:
        context.invoke(life, domain="decisions", at=at, as_json=False)


def _decisions(keeper: "Keeper") -> "list[Decision]":
    from resources.life.holdings import Holdings
    from rules.decisions.record import decisions_in
    from rules.decisions.survey import INTEREST

    return decisions_in(Holdings(INTEREST).snapshot(keeper.home, keeper.settings.work).facts)[0]
