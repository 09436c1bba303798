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
from rules.email.opener import Vocabulary
from rules.email.pack import Pack, extended
from rules.plain_text import one_line
from rules.records.base import Notice, sha256
from rules.records.settings import Settings


def email_judge(settings: Settings, pack: Path | None = None) -> tuple[EmailJudge, tuple[Notice, ...]]:
    """The judge, with a warning for each part of the operator's own `pack` that had to be left out."""
    additions, faults = _additions(pack)
    rules, digest, rule_faults = _extended(additions) if additions else _unextended()
    warnings = tuple(
        Notice(
            code="rule_pack_invalid", text=f"Part of {pack} is ignored ({one_line(fault)}). Correct it there."
        )
        for fault in rule_faults
    )
    return EmailJudge(rules, _packaged()[1], date_reader(), settings, digest), faults + warnings


def starter_pack() -> str:
    """The commented file in which the operator writes their own rules."""
    return _text("starter.toml")


def _extended(additions: dict[str, Any]) -> tuple[Pack, str, list[str]]:
    """The pack, its hash, and what was left out of it."""
    rules, vocabulary = _packaged()
    lists = {name for lists in vocabulary.phrases.values() for name in lists}
    rules, faults = extended(rules, additions, lists)
    return rules, sha256(json.dumps([rules.model_dump(mode="json"), vars(vocabulary)])), faults


@cache
def _unextended() -> tuple[Pack, str, list[str]]:
    return _extended({})


@cache
def _packaged() -> tuple[Pack, Vocabulary]:
    parts = {name: tomllib.loads(_text(f"{name}.toml")) for name in ("senders", "scorer")}
    languages = language_packs("email")
    vocabulary = Vocabulary(
        phrases={
            code: {name: _split(entries) for name, entries in each["phrases"].items()}
            for code, each in languages.items()
        },
        common_words={code: each["common_words"] for code, each in languages.items()},
        uncovered=tomllib.loads(_text("other-languages.toml")),
    )
    return Pack.model_validate(tomllib.loads(_text("email-v1.toml")) | parts), vocabulary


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
