"""The packaged word lists by which a deadline is known."""

import tomllib
from functools import cache
from importlib.resources import files

from rules.calendar.deadlines import DeadlineWords
from rules.memory.words import Words


@cache
def deadline_words() -> DeadlineWords:
    own, general = (
        tomllib.loads((files("rules") / name).read_text(encoding="utf-8"))
        for name in ("calendar/deadlines.toml", "memory/words.toml")
    )
    return DeadlineWords(own["marks"], Words(general))
