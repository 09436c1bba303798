"""`cos doctor`."""

import sys
from datetime import datetime

import click

from cos_assets.cli.options import at_option, json_option, say, say_json
from resources.home import Home
from rules.plain_text import counted, one_line


@click.command()
@at_option
@json_option
def doctor(at: datetime, as_json: bool) -> None:
    """Measure which protections are in force, check the installation, and give each fault's fix.

    It logs in to each account once, and reads no mail. Exit 1 means a problem; advice alone is exit 0.

    \b
    Example:
      cos doctor --json
    """
    from cos_assets.doctor.checkup import Status
    from cos_assets.doctor.examination import examine

    found = []
    for name, diagnosis in examine(Home.existing(), at):
        found.append({"name": name, **diagnosis.model_dump(mode="json")})
        if not as_json:
            say(f"{diagnosis.status:8} {name:12} {one_line(diagnosis.text, 1000)}")
            if diagnosis.fix:
                say(f"{'':21} {diagnosis.fix}")
    problems = sum(each["status"] == Status.PROBLEM for each in found)
    if as_json:
        say_json({"ok": not problems, "checks": found})
    else:
        say(f"\n{counted(problems, 'problem')} found." if problems else "\nNothing is wrong.")
    sys.exit(1 if problems else 0)
