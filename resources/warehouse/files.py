"""Which files stand behind each name that a view reads, such as `files."source/reports.jsonl"`."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path

from resources.artefacts import Artefact, Chain
from resources.drop import RECEIPTS
from resources.home import Home

# A run that is told an earlier instant leaves an old day among new ones, so one old link ends nothing.
_OLD_LINKS_IN_A_ROW = 12


@dataclass(frozen=True)
class Files:
    """With `span`, files that are filed by day are taken only for those days."""

    home: Home
    span: tuple[datetime, datetime] | None = None

    def named(self, name: str) -> list[Path]:
        """`name` is "ledger/NAME", "drop/receipts", or "STAGE/FILE", where * stands for every stage."""
        place, _, file = name.partition("/")
        if place == "ledger":
            paths = self._ledger(file)
        elif place == "drop":
            paths = sorted(self.home.drop(RECEIPTS.name).glob("[!.]*"))
        else:
            paths = [each.folder / file for each in self.artefacts if place in ("*", _stage(each))]
        return [path for path in paths if path.is_file() and not path.is_symlink()]

    @cached_property
    def artefacts(self) -> list[Artefact]:
        return [artefact for chain in Chain.every(self.home) for artefact in self._of(chain)]

    def _ledger(self, name: str) -> list[Path]:
        if name == "facts":
            return sorted(self.home.fact_ledgers.glob("*.jsonl"))
        if name == "runs" and self.span:
            return [self.home.run_ledger(day) for day in self._days]
        if name == "runs":
            return sorted(self.home.run_ledgers.glob("*/*/*.jsonl"))
        if name == "evaluations" and self.span:
            return sorted({self.home.evaluation_ledger(day) for day in self._days})
        if name == "evaluations":
            return sorted(self.home.evaluation_ledgers.glob("*.jsonl"))
        return [self.home.fetch_receipts if name == "fetches" else self.home.ledger(name)]

    @cached_property
    def _days(self) -> list[datetime]:
        if not self.span:
            return []
        first, last = self.span
        return [first + timedelta(days=n) for n in range((last.date() - first.date()).days + 1)]

    def _of(self, chain: Chain) -> Iterator[Artefact]:
        if not self.span:
            yield from chain.newest_first()
            return
        day_folders = [self.home.artefact(chain.name, day, "any").parent for day in self._days]
        old = 0
        for artefact in chain.newest_first():
            if artefact.folder.parent in day_folders:
                yield artefact
            old = old + 1 if artefact.folder < day_folders[0] else 0
            if old >= _OLD_LINKS_IN_A_ROW:
                return


def _stage(artefact: Artefact) -> str:
    return artefact.ref.chain.removeprefix("history/").partition("/")[0]
