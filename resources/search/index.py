"""Opening the index, and noticing from sizes and times alone whether it is behind."""

import sqlite3
from collections.abc import Callable, Collection, Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from resources.home import Home
from resources.search.store import Document, Hit, Store
from rules.errors import CosError

if TYPE_CHECKING:
    from resources.search.feeds import Searchable

T = TypeVar("T")
_PATIENCE = 300  # seconds to wait for another process's catching up


@dataclass(frozen=True)
class SearchIndex:
    """`domains` is called only when something has changed, so a warm search imports none of the rules."""

    home: Home
    domains: Callable[[], Iterable["Searchable"]]
    patience: float = _PATIENCE

    def search(self, query: str, limit: int = 20, hidden: Collection[str] = ()) -> list[Hit]:
        return self._using(lambda store: store.search(query, limit, hidden))

    def document(self, document_id: str) -> Document | None:
        return self._using(lambda store: store.document(document_id))

    def _using(self, use: Callable[[Store], T]) -> T:
        path = self.home.index("search")
        try:
            try:
                return self._opened(path, use)
            except sqlite3.DatabaseError as error:
                if error.sqlite_errorcode in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL):
                    raise
                path.unlink(missing_ok=True)
                return self._opened(path, use)
        except sqlite3.DatabaseError as error:
            raise CosError(
                f"The search index can't be written ({error.sqlite_errorname}). It holds the only copy of "
                "nothing. Check the disk, or run: cos doctor"
            ) from None

    def _opened(self, path: Path, use: Callable[[Store], T]) -> T:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=self.patience, isolation_level=None)) as database:
            store, stamps = Store(database), self._stamps()
            if not store.is_current or store.marks("stamp ") != stamps:
                database.execute("PRAGMA secure_delete = ON")
                database.execute("BEGIN IMMEDIATE")
                self._catch_up(store, stamps)
                database.execute("COMMIT")
            database.execute("BEGIN")  # so that a hit can't be removed between its scoring and its reading
            return use(store)

    def _catch_up(self, store: Store, stamps: dict[str, str]) -> None:
        from resources.search.feeds import Feeds

        feeds = Feeds(self.home, store, list(self.domains()))
        feeds.start_afresh_if_needed()
        before = store.marks("stamp ")
        for name, follow in feeds.by_name().items():
            if before.get(name) != stamps[name]:
                follow()
        for name, stamp in stamps.items():
            store.set_mark(f"stamp {name}", stamp)

    def _stamps(self) -> dict[str, str]:
        """Taken before anything is read, so that a change during the reading shows next time."""
        home = self.home
        sources = (*home.chains.glob("source/*.jsonl"), *home.chains.glob("history/source/*.jsonl"))
        return {
            "terms": _stamp([*home.config.glob("*.toml"), home.ledger("approvals")]),
            "profile": _stamp([home.profile]),
            "facts": _stamp(home.fact_ledgers.glob("*.jsonl")),
            "records": _stamp(sources),
            "briefs": _stamp([home.ledger("publications")]),
        }


def _stamp(paths: Iterable[Path]) -> str:
    statuses = ((path.name, path.stat()) for path in sorted(paths) if path.exists())
    return " ".join(f"{name}:{each.st_ino}:{each.st_size}:{each.st_ctime_ns}" for name, each in statuses)
