"""The packaged .sql files. Each is one query, and opens with a comment that says what it gives."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import takewhile


@dataclass(frozen=True)
class Script:
    name: str
    sql: str

    @property
    def purpose(self) -> str:
        comment = takewhile(lambda line: line.startswith("--"), self.sql.splitlines())
        return " ".join(line.removeprefix("--").strip() for line in comment)

    @property
    def reads_files(self) -> list[str]:
        return re.findall(r'\bfiles\."([^"]+)"', self.sql)

    @property
    def reads_tables(self) -> list[str]:
        return re.findall(r"\b(?:from|join)\s+(\w+)", re.sub(r"--.*", "", self.sql))


@cache
def scripts(folder: str) -> dict[str, Script]:
    found = sorted((files("resources.warehouse") / folder).iterdir(), key=lambda file: file.name)
    named = ((file.name.removesuffix(".sql"), file) for file in found if file.name.endswith(".sql"))
    return {name: Script(name, file.read_text(encoding="utf-8")) for name, file in named}
