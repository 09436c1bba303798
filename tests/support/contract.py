"""Every name that an outside program may rely on. Run this module to add the new ones to the pinned list."""

from pathlib import Path

import click

from cos_assets.cli import cos
from rules.records.publication import Publication

PINNED = Path(__file__).parents[1] / "acceptance" / "contract.txt"


def offered():
    views = (Path(__file__).parents[2] / "resources" / "warehouse" / "views").glob("*.sql")
    return {*_commands(cos, "cos"), *_fields(), *(f"view {path.stem}" for path in views)}


def _commands(command, path):
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    yield path
    yield from (f"{path} argument {place}" for place, _ in enumerate(arguments, 1))
    yield from (f"{path} {flag}" for each in command.params if each not in arguments for flag in each.opts)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _commands(command.get_command(context, name), f"{path} {name}")


def _fields():
    schema = Publication.model_json_schema(mode="serialization")
    for name, record in {"Publication": schema, **schema["$defs"]}.items():
        yield from (f"latest.json {name}.{field}" for field in record.get("properties", ()))


if __name__ == "__main__":
    before = PINNED.read_text().splitlines() if PINNED.exists() else []
    PINNED.write_text("".join(f"{name}\n" for name in sorted({*before, *offered()})))
