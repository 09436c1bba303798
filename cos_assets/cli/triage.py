"""`cos triage`: judge saved messages, with no data home and nothing stored."""

import sys
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cos_assets.cli.options import Day, date_order_option, json_option, say, say_json
from rules.errors import InputError
from rules.plain_text import one_line

if TYPE_CHECKING:
    from rules.dates import FoundDate
    from rules.email.envelope import MailEnvelope
    from rules.email.judge import EmailJudge
    from rules.records.finding import Finding
    from rules.records.settings import DateOrder


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@json_option
@click.option("--today", type=Day(), help="Judge as of this day. By default, each message's own.")
@date_order_option
@click.option(
    "--pack",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file of your own rules, to try with the built-in ones.",
)
def triage(
    files: tuple[str, ...],
    as_json: bool,
    today: date | None,
    date_order: "DateOrder | None",
    pack: Path | None,
) -> None:
    """Judge .eml files and say why. It needs no data home, and stores nothing.

    A file that can't be read is reported in its place, the rest go on, and the exit status is 1.

    \b
    Example:
      cos triage bill.eml --today 2026-07-29
    """
    from resources.mail.eml import read_eml
    from resources.rule_packs import email_judge
    from rules.records.settings import Settings

    settings = Settings(date_order=date_order)
    judge, warnings = email_judge(settings, pack)
    for warning in warnings:
        say(warning.text, err=True)
    unread = False
    for name in files:
        try:
            envelope = read_eml(Path(name), settings)
        except InputError as error:
            unread = True
            if as_json:
                say_json({"file": name, "error": str(error)})
            else:
                say(one_line(str(error), 2000), err=True)
            continue
        finding = judge.judge(envelope, today or judge.sent_on(envelope))
        if as_json:
            say_json(_row(name, envelope, finding, judge))
        else:
            say(_readable(name, finding, judge))
    if unread or warnings:
        sys.exit(1)


def _row(name: str, envelope: "MailEnvelope", finding: "Finding", judge: "EmailJudge") -> dict[str, Any]:
    content = envelope.content
    owed = finding.amount is not None and finding.kind != "payment"
    return {
        "file": name,
        "from": content.sender,
        "subject": content.subject,
        "text": content.text,
        "attachments": [attachment.filename for attachment in content.attachment_references],
        "visibility": finding.visibility,
        "reasons": finding.reason_codes,
        "due": finding.due,
        "amount": f"{finding.amount:f}" if owed else None,
        "currency": finding.currency if owed else None,
        "dates": [_date(found) for found in judge.dates(envelope)],
        "title": finding.title,
        "kind": finding.kind,
        "remarks": finding.remarks,
        "evidence": [
            {"rule": match.rule_id, "sentence": match.sentence} for match in finding.matched_evidence
        ],
    }


def _date(found: "FoundDate") -> dict[str, Any]:
    entry: dict[str, Any] = {"text": found.text, "date": found.date}
    return entry if found.date else entry | {"candidates": found.candidates}


def _readable(name: str, finding: "Finding", judge: "EmailJudge") -> str:
    lines = [f"{one_line(name)}: {finding.visibility.upper()}", finding.title]
    if finding.amount is not None:
        lines.append(f"Amount: {finding.amount:f} {finding.currency or ''}".rstrip())
    if finding.deadline:
        days = " or ".join(map(str, [finding.due] if finding.due else finding.due_candidates))
        lines.append(f'Due: {days} ("{one_line(finding.due_text)}")')
    if finding.happens_on:
        lines.append(f"On: {finding.happens_on}" + (f" at {finding.starts:%H:%M}" if finding.starts else ""))
    lines += finding.remarks
    for match in finding.matched_evidence:
        lines.append(f"{match.rule_id}: {judge.describe(match.rule_id)}")
        lines += [f"  > {match.sentence}"] * bool(match.sentence)
    return "\n  ".join(lines)
