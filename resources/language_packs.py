"""Loads the packaged language packs, which the rules may not read for themselves."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from rules.dates import DateReader
from rules.enrichment.claim_words import ClaimWords


def language_packs(name: str) -> dict[str, dict[str, Any]]:
    """The parsed rules/languages/<code>/<name>.toml of each language that has one, by code."""
    return dict(_Packs(name))


class _Packs(Mapping[str, dict[str, Any]]):
    """Each is parsed on first use: most runs meet one language."""

    def __init__(self, name: str) -> None:
        folders = sorted((files("rules") / "languages").iterdir(), key=lambda folder: folder.name)
        self._files = {folder.name: pack for folder in folders if (pack := folder / f"{name}.toml").is_file()}
        self._parsed: dict[str, dict[str, Any]] = {}

    def __getitem__(self, code: str) -> dict[str, Any]:
        if code not in self._parsed:
            self._parsed[code] = tomllib.loads(self._files[code].read_text(encoding="utf-8"))
        return self._parsed[code]

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


@cache
def date_reader() -> DateReader:
    return DateReader(_Packs("dates"))


@cache
def claim_words() -> ClaimWords:
    return ClaimWords.of(language_packs("claims").values())
