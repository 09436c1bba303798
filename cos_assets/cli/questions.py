"""`cos questions` and `cos answer`. No question ever blocks anything."""

from datetime import datetime

import click

from cos_assets.cli.memory import opened_keeper, report_kept
from cos_assets.cli.options import at_option, json_option, say, say_json


@click.command()
@click.option("--all", "everything", is_flag=True, help="Also list what is answered, dismissed or lapsed.")
@json_option
def questions(everything: bool, as_json: bool) -> None:
    """List the open questions. A brief tells each of them once, and they wait here.

    \b
    Example:
      cos questions
    """
    from export.memory_report import question_row
    from resources.home import Home
    from resources.memory.questions import Questions

    listed = [asked for asked in Questions(Home.existing()) if everything or asked.is_open]
    if as_json:
        say_json([question_row(asked) for asked in listed])
        return
    for asked in listed:
        say(f"{asked.question.id}  {asked.question.text}" + f" ({asked.status})" * (not asked.is_open))
    say("\nTo answer one, run: cos answer ID TEXT" if listed else "No question is open.")


@click.command()
@click.argument("question_id", metavar="ID")
@click.argument("words", metavar="[TEXT]", nargs=-1)
@click.option("--dismiss", is_flag=True, help="Close the question, and record no fact.")
@at_option
@json_option
def answer(question_id: str, words: tuple[str, ...], dismiss: bool, at: datetime, as_json: bool) -> None:
    """Answer a question, which records a fact. Where it offers a choice, 1 or 2 will do.

    \b
    Example:
      cos answer q7kq2m "4 August 2027"
    """
    from resources.memory.questions import Questions
    from rules.memory.questions import Status

    if dismiss == bool(words):
        raise click.UsageError("give either the answer's text or --dismiss.")
    keeper = opened_keeper(at)
    if not dismiss:
        report_kept(keeper, keeper.answer(question_id, " ".join(words)), as_json)
        return
    ledger = Questions(keeper.home)
    question = ledger.open(question_id)
    ledger.mark([question], Status.DISMISSED, at)
    if as_json:
        say_json({"id": question.id, "status": Status.DISMISSED})
    else:
        say(f"Dismissed {question.id}. It will not be asked again.")
