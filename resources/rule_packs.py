"""Loads the packaged rule pack and the operator's additions, which the rules may not read for themselves."""

import json
import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from resources.config import read_typed_text
from resources.language_packs import date_reader, language_packs
from rules.email.judge import EmailJudge
from rules.email.pack import Pack, extended
from rules.plain_text import one_line
from rules.records.base import Notice, sha256
from rules.records.settings import Settings


def email_judge(settings: Settings, pack: Path | None = None) -> tuple[EmailJudge, tuple[Notice, ...]]:
    """The judge, with a warning for each part of the operator's own `pack` that had to be left out."""
    rules, languages, uncovered = _packaged()
    additions, faults = _additions(pack)
    lists = {name for language in languages.values() for name in language["phrases"]}
    rules, rule_faults = extended(rules, additions, lists)
    digest = sha256(json.dumps([rules.model_dump(mode="json"), languages, uncovered]))
    warnings = tuple(
        Notice(
            code="rule_pack_invalid", text=f"Part of {pack} is ignored ({one_line(fault)}). Correct it there."
        )
        for fault in rule_faults
    )
    return EmailJudge(rules, languages, uncovered, date_reader(), settings, digest), faults + warnings


def starter_pack() -> str:
    """The commented file in which the operator writes their own rules."""
    return _text("starter.toml")


@cache
def _packaged() -> tuple[Pack, dict[str, dict[str, Any]], dict[str, str]]:
    values = tomllib.loads(_text("email-v1.toml")) | {
        name: tomllib.loads(_text(f"{name}.toml")) for name in ("senders", "scorer")
    }
    languages = {
        code: {
            **language,
            "phrases": {name: _split(entries) for name, entries in language["phrases"].items()},
        }
        for code, language in language_packs("email").items()
    }
    return Pack.model_validate(values), languages, tomllib.loads(_text("other-languages.toml"))


def _split(entries: str) -> list[str]:
    """A packaged list is one string with commas, which TOML reads many times faster than an array."""
    return [phrase for entry in entries.split(",") if (phrase := entry.strip())]


def _text(name: str) -> str:
    return (files("rules.email") / name).read_text(encoding="utf-8")


def _additions(path: Path | None) -> tuple[dict[str, Any], tuple[Notice, ...]]:
    try:
        return tomllib.loads(read_typed_text(path)) if path else {}, ()
    except FileNotFoundError:
        return {}, ()
    except (OSError, ValueError, RecursionError) as error:
        cause = error.strerror if isinstance(error, OSError) else one_line(str(error))
        text = f"{path} can't be read ({cause}), so only the built-in rules apply. Correct that file."
        return {}, (Notice(code="rule_pack_broken", text=text),)
