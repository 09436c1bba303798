"""`cos voice`."""

from typing import TYPE_CHECKING, Any

import click

from cos_assets.cli.options import json_option, say, say_json
from cos_assets.cli.progress import working
from resources.home import Home
from resources.voice.model import SIZES
from rules.plain_text import counted, one_line

if TYPE_CHECKING:
    from rules.voice.memo import MemoEnvelope
    from rules.voice.splitter import Statement


@click.group()
def voice() -> None:
    """Read and transcribe your memos.

    \b
    Example:
      cos source add voice memos ~/Sync/Memos
      cos voice list
    """


@voice.command("list")
@json_option
def list_memos(as_json: bool) -> None:
    """List the audio that waits, then the memos that were read, newest first.

    \b
    Example:
      cos voice list
    """
    from resources.config import load_config
    from resources.voice.files import is_waiting, stored_transcript, waiting_audio
    from resources.voice.memos import read_memos
    from resources.voice.model import hindrance

    home = Home.existing()
    settings = load_config(home).settings
    rows: list[dict[str, Any]] = []
    for audio in waiting_audio(home, settings, failed_too=True):
        known = stored_transcript(home, audio.digest)
        why = (known and known.fault) or hindrance(home, settings.voice) or "run: cos voice transcribe"
        state = "waiting" if is_waiting(known) else "failed"
        rows.append({"id": audio.digest[:8], "name": one_line(audio.path.name), "state": state, "why": why})
    rows += map(_row, read_memos(home, settings.work))
    if as_json:
        say_json(rows)
        return
    lines = (
        f"{row['id']}  {row['name']}  "
        + (f"{row['state']}: {row['why']}" if "why" in row else row["recorded_at"][:16].replace("T", " "))
        for row in rows
    )
    say("\n".join(lines) or "No memo has been read yet. Put one in a voice source, then run: cos run")


@voice.command()
@click.argument("memo")
@json_option
def show(memo: str, as_json: bool) -> None:
    """Show a memo, by its id or name: each statement, its sort and its place.

    Words that were not heard clearly stand as [words?].

    \b
    Example:
      cos voice show walk.m4a
    """
    from cos_assets.domains.voice import memo_judge
    from resources.config import load_config
    from resources.voice.memos import find_memo

    home = Home.existing()
    settings = load_config(home).settings
    envelope = find_memo(home, settings.work, memo)
    rows = [_statement_row(each) for each in memo_judge(settings).statements(envelope)]
    if as_json:
        say_json(_row(envelope) | {"statements": rows})
        return
    content = envelope.content
    say(f"{content.name}, recorded {content.recorded_at:%a %d %b %Y, %H:%M} (by {content.dated_by})")
    for row in rows:
        days = f"  ({' or '.join(row['days'])})" * bool(row["days"])
        say(f"{row['place']:>8}  {row['sort']:<12}  {row['marked']}{days}")
    if left_out := content.transcript.work_passages:
        say(f"Left out as work: {counted(left_out, 'passage')}.")


@voice.command()
@json_option
def transcribe(as_json: bool) -> None:
    """Transcribe all the audio that waits, and try again any that failed.

    \b
    Example:
      cos voice transcribe
    """
    from cos_assets.transcription import transcribe_waiting
    from resources.config import load_config

    home = Home.existing()
    with working("Transcribing"):
        rows = [
            {"id": audio.digest[:8], "name": one_line(audio.path.name), "error": heard.fault or None}
            for audio, heard in transcribe_waiting(home, load_config(home).settings, failed_too=True)
        ]
    if as_json:
        say_json(rows)
    else:
        lines = (f"{row['name']}: {row['error'] or 'transcribed, for the next brief'}" for row in rows)
        say("\n".join(lines) or "No audio is waiting.")
    if any(row["error"] for row in rows):
        raise SystemExit(1)


@voice.command("fetch-model")
@click.option(
    "--size", type=click.Choice(SIZES), default="base", show_default=True, help="Larger hears better."
)
def fetch_model(size: str) -> None:
    """Download OpenAI's Whisper from Hugging Face, once. No audio ever leaves this machine.

    \b
    Example:
      cos voice fetch-model --size small
    """
    from resources.config import load_config
    from resources.voice.model import fetch_model

    home = Home.existing()
    with working("Fetching and converting"):
        fetch_model(home.speech_model, size)
    say(f"The {size} model is in {home.speech_model}.")
    if load_config(home).settings.voice.model_folder:
        say("It is not used while voice.model_folder is set.")


def _row(envelope: "MemoEnvelope") -> dict[str, Any]:
    memo = envelope.content
    return {
        "id": envelope.memo_id,
        "name": memo.name,
        "state": "read",
        "source": envelope.account_alias,
        "recorded_at": memo.recorded_at.isoformat(),
        "seconds": memo.transcript.seconds,
        "work_passages": memo.transcript.work_passages,
    }


def _statement_row(statement: "Statement") -> dict[str, Any]:
    passage, details = statement.passage, statement.details
    return {
        "sort": statement.sort.value,
        "text": statement.text,
        "marked": passage.model_copy(update={"text": statement.text, "unsure": statement.unsure}).marked,
        "place": passage.place,
        "second": passage.second,
        "line": passage.line,
        "unsure": statement.unsure,
        "days": [day.isoformat() for day in details.days],
        "amount": details.amount,
        "currency": details.currency,
    }
