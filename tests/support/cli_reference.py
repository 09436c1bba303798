"""docs/commands.md, written from `--help`. Run this module to bring it up to date."""

from pathlib import Path

import click

from cos_assets.cli import cos

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
_OPENING = """\
# Commands

This page is written from `--help` by `python -m tests.support.cli_reference`.

The exit status is 0 when the command did its work, 1 when it found a problem, and 2 for bad usage or input.
Instants are RFC 3339, and amounts are decimal strings.
"""


def every_help(command=cos, name="cos", parent=None):
    context = click.Context(command, parent, name, terminal_width=100, **command.context_settings)
    yield context.command_path, command.get_help(context)
    for child in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from every_help(command.get_command(context, child), child, context)


def reference():
    return _OPENING + "".join(f"\n## {path}\n\n```text\n{text}\n```\n" for path, text in every_help())


if __name__ == "__main__":
    PAGE.write_text(reference())
