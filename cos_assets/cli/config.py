"""`cos config`."""

import json
import tomllib
from collections.abc import Iterator, Mapping

import click

from cos_assets.cli.options import json_option, say, say_json
from resources.files import typed_path
from resources.home import Home
from rules.errors import InputError

_PATH_KEYS = ("_file", "folder", ".path", ".tls_certificate", ".tls_key")


@click.group()
def config() -> None:
    """Show and change the settings.

    \b
    Example:
      cos config show
    """


@config.command()
@json_option
def show(as_json: bool) -> None:
    """Print every setting in force.

    \b
    Example:
      cos config show --json
    """
    from resources.config import load_config

    loaded = load_config(Home.existing())
    values = loaded.settings.model_dump(mode="json")
    for warning in loaded.warnings:
        say(warning.text, err=True)
    if as_json:
        say_json(values)
    else:
        say("\n".join(f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in _flat(values)))


@config.command("set")
@click.argument("key")
@click.argument("value")
def set_value(key: str, value: str) -> None:
    """Change one setting. Separate a list's values with commas.

    \b
    Example:
      cos config set schedules.briefs 07:00,18:00
    """
    home = Home.existing()
    if value and key.endswith(_PATH_KEYS):  # a service has another working directory
        value = str(typed_path(value).absolute())
    _change(home, key, _typed(value, _current(home, key)))
    say(f"{key} = {json.dumps(_current(home, key), ensure_ascii=False)}")


@config.command()
@click.argument("key")
def unset(key: str) -> None:
    """Return one setting to its default.

    \b
    Example:
      cos config unset horizons.act
    """
    home = Home.existing()
    _current(home, key)
    _change(home, key, None)
    say(f"{key} is back to its default.")


def _change(home: Home, key: str, value: object) -> None:
    from datetime import UTC, datetime

    from resources.config import load_config, set_values
    from resources.feature_changes import record_feature_changes

    now = datetime.now(UTC).replace(microsecond=0)
    record_feature_changes(home, load_config(home).settings.features, now, "edited by hand")
    set_values(home, {key: value})
    record_feature_changes(home, load_config(home).settings.features, now, "cos config")


def _current(home: Home, key: str) -> object:
    from difflib import get_close_matches

    from resources.config import load_config

    values = dict(_flat(load_config(home).settings.model_dump(mode="json")))
    if key not in values:
        near = get_close_matches(key, values, n=1)
        hint = f"Did you mean {near[0]}?" if near else "To see them all, run: cos config show"
        raise InputError(f'There is no setting "{key}". {hint}')
    return values[key]


def _typed(text: str, current: object) -> object:
    """Validation converts a single value. Only lists need taking apart first."""
    if not isinstance(current, list):
        return text
    try:
        return list(tomllib.loads(f"value = {text}")["value"]) if text.startswith("[") else _split(text)
    except tomllib.TOMLDecodeError:
        return _split(text.strip("[]"))


def _split(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def _flat(values: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
