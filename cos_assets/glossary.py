"""What each rule is for, remembered, so that `cos why` need not load every domain's rules to say it."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import rules
from resources.files import write_atomically
from resources.home import Home
from rules.records.base import sha256
from rules.records.settings import Settings


class Glossary:
    """It starts afresh when the installed rules or the operator's own have changed."""

    def __init__(self, home: Home, settings: Settings) -> None:
        self._home, self._settings = home, settings
        self._stamp = _stamp(Path(rules.__file__).parent, home.config)
        self._purposes: dict[str, str] = {}
        with suppress(OSError, ValueError, LookupError, TypeError):
            self._purposes |= json.loads(home.glossary.read_bytes())[self._stamp]

    def describe(self, domain: str, rule_id: str) -> str:
        key = f"{domain} {rule_id}"
        if key not in self._purposes:
            self._purposes[key] = self._ask_the_rules(domain, rule_id)
            with suppress(OSError):
                write_atomically(self._home.glossary, json.dumps({self._stamp: self._purposes}))
        return self._purposes[key]

    @cached_property
    def _ask_the_rules(self) -> Callable[[str, str], str]:
        from cos_assets.domains import rule_describer

        return rule_describer(self._settings, self._home)


def _stamp(*folders: Path) -> str:
    marks = []
    for place, _, names in (step for folder in folders for step in os.walk(folder)):
        for path in (f"{place}/{name}" for name in names if name.endswith((".py", ".toml"))):
            with suppress(OSError):
                status = os.stat(path)  # noqa: PTH116 (pathlib would double the time)
                marks.append(f"{path} {status.st_size} {status.st_ctime_ns}")
    return sha256("\n".join(sorted(marks)))
