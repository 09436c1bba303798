"""`cos remember` and `cos memory`: facts in the operator's own words."""

import sys
from datetime import datetime
from typing import TYPE_CHECKING

import click

from cos_assets.cli.options import at_option, json_option, say, say_json

if TYPE_CHECKING:
    from resources.memory.keeper import Keeper, Kept

words_argument = click.argument("words", metavar="TEXT", nargs=-1, required=True)
_fact_argument = click.argument("fact_id", metavar="ID")


def opened_keeper(at: datetime) -> "Keeper":
    from resources.config import load_config
    from resources.home import Home
    from resources.memory.keeper import Keeper

    home = Home.existing()
    config = load_config(home)
    for warning in config.warnings:
        say(warning.text, err=True)
    return Keeper(home, config.settings, at)


def report_kept(keeper: "Keeper", kept: "Kept", as_json: bool) -> None:
    """On a terminal a doubt is put at once. The fact is stored by then, so leaving loses nothing."""
    from export.memory_report import kept_row, kept_text

    while kept.questions and not as_json and _on_a_terminal():
        question = kept.questions[0]
        say(question.text)
        choice = click.prompt(
            "Type 1 or 2, or press Enter to decide later",
            type=click.Choice(["1", "2", ""]),
            default="",
            show_default=False,
            show_choices=False,
        )
        if not choice:
            break
        kept = keeper.answer(question.id, choice)
    if as_json:
        say_json(kept_row(kept))
    else:
        say(kept_text(kept, keeper.settings))


def _on_a_terminal() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stdout.isatty()


@click.command()
@words_argument
@click.option("--domain", metavar="D", help="Such as admin, immigration or health. The default is a guess.")
@at_option
@json_option
def remember(words: tuple[str, ...], domain: str | None, at: datetime, as_json: bool) -> None:
    """Keep a fact, and show what was understood. A date in it becomes an item as it nears.

    Passwords, codes, links and id numbers are taken out before it is stored.

    \b
    Example:
      cos remember "passport expires 3 March 2027, kept in the home safe"
    """
    keeper = opened_keeper(at)
    report_kept(keeper, keeper.remember(keeper.understand(" ".join(words), domain)), as_json)


@click.group()
def memory() -> None:
    """List, correct or forget facts. Nothing is rewritten: each change is one more record.

    \b
    Example:
      cos memory list
    """


@memory.command("list")
@click.option("--domain", metavar="D", help="Only this domain's facts.")
@click.option("--all", "everything", is_flag=True, help="Also list what is superseded or forgotten.")
@json_option
def list_facts(domain: str | None, everything: bool, as_json: bool) -> None:
    """List the facts that stand.

    \b
    Example:
      cos memory list --domain immigration
    """
    from export.memory_report import fact_listing, fact_row
    from resources.home import Home
    from resources.memory.ledgers import fact_domains, facts_of

    home = Home.existing()
    names = [name for name in fact_domains(home) if domain is None or name == domain.strip().lower()]
    listed = [
        (fact, facts.state(fact))
        for facts in (facts_of(home, name) for name in names)
        for fact in (facts.records.values() if everything else facts.standing)
        if not fact.retracts
    ]
    if as_json:
        say_json([fact_row(*each) for each in listed])
    else:
        say(fact_listing(listed))


@memory.command()
@_fact_argument
@words_argument
@at_option
@json_option
def amend(fact_id: str, words: tuple[str, ...], at: datetime, as_json: bool) -> None:
    """Replace a fact with new words. Its item keeps its id, and moves to the new date.

    \b
    Example:
      cos memory amend f7kq2m9x "passport expires 9 June 2036"
    """
    keeper = opened_keeper(at)
    report_kept(keeper, keeper.amend(fact_id, " ".join(words)), as_json)


@memory.command()
@_fact_argument
@words_argument
@at_option
@json_option
def contradict(fact_id: str, words: tuple[str, ...], at: datetime, as_json: bool) -> None:
    """Record something that disagrees with a fact. Both stand until you say which holds.

    \b
    Example:
      cos memory contradict f7kq2m9x "the portal says the visa expires 1 May 2027"
    """
    keeper = opened_keeper(at)
    report_kept(keeper, keeper.contradict(fact_id, " ".join(words)), as_json)


@memory.command()
@_fact_argument
@click.argument("domain")
@at_option
@json_option
def move(fact_id: str, domain: str, at: datetime, as_json: bool) -> None:
    """Put a fact in another domain, which decides whether assistants see it. It gets a new id.

    \b
    Example:
      cos memory move f7kq2m9x health
    """
    keeper = opened_keeper(at)
    report_kept(keeper, keeper.move(fact_id, domain), as_json)


@memory.command()
@_fact_argument
@at_option
@json_option
def forget(fact_id: str, at: datetime, as_json: bool) -> None:
    """Retract a fact. It leaves search and the brief, and stays in its history.

    \b
    Example:
      cos memory forget f7kq2m9x
    """
    from export.memory_report import fact_row

    fact = opened_keeper(at).forget(fact_id)
    if as_json:
        say_json(fact_row(fact, "forgotten"))
    else:
        say(f"Forgot {fact.fact_id}: {fact.statement}\nSearch and the next brief will leave it out.")


@memory.command()
@click.argument("fact_id", metavar="[ID]", required=False)
@json_option
def history(fact_id: str | None, as_json: bool) -> None:
    """Show every record that is linked to a fact, oldest first. With no ID, show all records.

    \b
    Example:
      cos memory history f7kq2m9x
    """
    from export.memory_report import fact_history, fact_row
    from resources.config import load_config
    from resources.home import Home
    from resources.memory.keeper import find_fact
    from resources.memory.ledgers import fact_domains, facts_of

    home = Home.existing()
    if fact_id is None:
        every = [facts_of(home, name) for name in fact_domains(home)]
        chain = [(fact, facts.state(fact)) for facts in every for fact in facts.records.values()]
    else:
        found, facts = find_fact(home, fact_id)
        chain = [(fact, facts.state(fact)) for fact in facts.chain(found.fact_id)]
    if as_json:
        say_json([fact_row(*each) for each in chain])
    else:
        say(fact_history(chain, load_config(home).settings.zone))


@memory.command()
@json_option
def audit(as_json: bool) -> None:
    """List every change to facts and the profile, and every write by an assistant.

    \b
    Example:
      cos memory audit
    """
    from resources.home import Home
    from resources.memory.ledgers import audit_ledger

    events = list(audit_ledger(Home.existing()))
    if as_json:
        say_json([event.model_dump(mode="json") for event in events])
    else:
        lines = [
            f"{each.at:%Y-%m-%d %H:%M} UTC  {each.via}  {each.action}  {each.subject}" for each in events
        ]
        say("\n".join(lines) or "Nothing has been changed yet.")
