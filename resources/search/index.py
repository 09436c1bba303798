"""Opening the index, and noticing from sizes and times alone whether it is behind."""

import sqlite3
from collections.abc import Callable, Collection, Iterable
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from resources.home import Home
from resources.search.store import MEANING, Document, Hit, Store
from rules.errors import CosError

if TYPE_CHECKING:
    from resources.models.embeddings import Embedder
    from resources.search.feeds import Searchable
    from resources.search.meaning import Filled
    from rules.records.settings import Settings

T = TypeVar("T")
_PATIENCE = 300  # seconds to wait for another process's catching up
_FUSED = 50  # hits of each ranking, at least


@dataclass(frozen=True)
class SearchIndex:
    """`domains` is called only when something has changed, so a warm search imports none of the rules."""

    home: Home
    domains: Callable[[], Iterable["Searchable"]]
    patience: float = _PATIENCE
    clock: Callable[[], datetime] | None = None  # without one, no server is asked what a query means
    notify: Callable[[str], None] = lambda _text: None  # told why a search went by words alone

    def search(self, query: str, limit: int = 20, hidden: Collection[str] = ()) -> list[Hit]:
        """By words, and by meaning too once a build has made vectors. Quotes ask for the very words."""

        def find(database: sqlite3.Connection) -> list[Hit]:
            store = Store(database)
            if not store.mark(MEANING) or '"' in query or not any(map(str.isalnum, query)):
                return store.search(query, limit, hidden)
            from resources.search.meaning import fused

            depth = max(limit, _FUSED)
            by_words, has_every_word = store.matches(query, depth, hidden)
            database.execute("COMMIT")
            by_meaning = self._by_meaning(database, query, depth, hidden)
            return (fused(by_words, by_meaning, has_every_word=has_every_word) if by_meaning else by_words)[
                :limit
            ]

        return self._using(find)

    def document(self, document_id: str, hidden: Collection[str] = ()) -> Document | None:
        return self._using(lambda database: Store(database).document(document_id, hidden))

    def fill_in_vectors(self) -> "Filled | None":
        """None if there is no model to make them."""
        from resources.search.meaning import fill_in

        settings, embedder = self._embedder()
        if embedder is None:
            return None

        def fill(database: sqlite3.Connection) -> "Filled":
            database.execute("COMMIT")
            return fill_in(database, embedder, settings)

        return self._using(fill)

    def _embedder(self) -> tuple["Settings", "Embedder | None"]:
        from resources.config import load_config
        from resources.models.embeddings import embedder_of

        settings = load_config(self.home).settings
        return settings, embedder_of(self.home, settings, self.clock() if self.clock else None)

    def _by_meaning(
        self, database: sqlite3.Connection, query: str, limit: int, hidden: Collection[str]
    ) -> list[Hit]:
        from resources.search.meaning import near_in_meaning

        settings, embedder = self._embedder()
        try:
            return near_in_meaning(database, embedder, settings, query, limit, hidden) if embedder else []
        except CosError as error:
            self.notify(f"This search went by words alone. {error}")
            return []

    def _using(self, use: Callable[[sqlite3.Connection], T]) -> T:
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

    def _opened(self, path: Path, use: Callable[[sqlite3.Connection], T]) -> T:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=self.patience, isolation_level=None)) as database:
            store, stamps = Store(database), self._stamps()
            if not store.is_current or store.marks("stamp ") != stamps:
                database.execute("PRAGMA secure_delete = ON")
                database.execute("BEGIN IMMEDIATE")
                self._catch_up(store, stamps)
                database.execute("COMMIT")
            database.execute("BEGIN")  # so that a hit can't be removed between its scoring and its reading
            return use(database)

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
        config = list(home.config.glob("*.toml"))
        # Besides a build, whatever can withdraw something from the model.
        model = (
            *home.model_page("any").parent.glob("*.md"),
            *home.fact_ledgers.glob("*.jsonl"),
            home.ledger("contacts"),
        )
        return {
            "terms": _stamp([*config, home.ledger("approvals")]),
            "profile": _stamp([home.profile]),
            "facts": _stamp(home.fact_ledgers.glob("*.jsonl")),
            "records": _stamp(sources),
            "briefs": _stamp([home.ledger("publications")]),
            "points": _stamp([home.model_snapshot, *model, *config] if home.model_snapshot.exists() else []),
        }


def _stamp(paths: Iterable[Path]) -> str:
    statuses = ((path.name, path.stat()) for path in sorted(paths) if path.exists())
    return " ".join(f"{name}:{each.st_ino}:{each.st_size}:{each.st_ctime_ns}" for name, each in statuses)
