"""Loads the packaged language packs, which the rules may not read for themselves."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from rules.dates import DateReader
from rules.enrichment.claim_words import ClaimWords


def language_packs(name: str) -> dict[str, dict[str, Any]]:
    """The parsed rules/languages/<code>/<name>.toml of each language that has one, by code."""
    folders = sorted((files("rules") / "languages").iterdir(), key=lambda folder: folder.name)
    return {
        folder.name: tomllib.loads(pack.read_text(encoding="utf-8"))
        for folder in folders
        if (pack := folder / f"{name}.toml").is_file()
    }


@cache
def date_reader() -> DateReader:
    return DateReader(language_packs("dates"))


@cache
def claim_words() -> ClaimWords:
    return ClaimWords.of(language_packs("claims").values())
