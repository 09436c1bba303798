"""`cos verify`."""

import click

from cos_assets.cli.options import json_option, say, say_json
from resources.home import Home
from rules.plain_text import counted


@click.command()
@json_option
@click.pass_context
def verify(context: click.Context, as_json: bool) -> None:
    """Re-hash every artefact, and name any that is changed or missing.

    \b
    Example:
      cos verify
    """
    from resources.artefacts import Chain
    from resources.audit import audit

    home = Home.existing()
    breaches = audit(home)
    total = sum(1 for chain in Chain.every(home) for _ in chain.links)
    if as_json:
        problems = [{"path": breach.subject, "problem": breach.reason} for breach in breaches]
        say_json({"ok": not breaches, "artefacts": total, "problems": problems})
    elif breaches:
        say("\n".join(f"{breach.subject} {breach.reason}" for breach in breaches))
        say(f"{counted(len(breaches), 'problem')}. Briefs go on. To mend a file, copy it from a backup.")
    else:
        say(f"{counted(total, 'artefact')} checked, and every hash holds.")
    context.exit(1 if breaches else 0)
