"""What the page is given: the graph, an element's evidence, and a source's stored text."""

from typing import Any

from export.viewer.layout import lay_out
from resources.home import Home
from resources.personal_model import evidence
from resources.personal_model.store import Store, last_build
from resources.search.index import SearchIndex
from rules.personal_model.snapshot import Element, Line, Point, Snapshot, evidence_in

Row = dict[str, Any]
_LONGEST_RECORD = 20_000  # characters


class Shown:
    """The snapshot is read again only once it has changed, or something has been withdrawn from it."""

    def __init__(self, home: Home, index: SearchIndex) -> None:
        self._home, self._index = home, index
        self._held: tuple[tuple[str, str], Snapshot] | None = None

    def graph(self) -> Row:
        store = Store(self._home)
        snapshot = self._snapshot(store)
        places, sectors, radii = lay_out(snapshot)
        return {
            "as_of": snapshot.as_of and snapshot.as_of.isoformat(),
            "zone": store.settings.timezone,
            "warning": self._warning(snapshot),
            "counts": snapshot.counts,
            "sectors": [each._asdict() for each in sectors],
            "radii": radii,
            "nodes": [
                _brief(each) | {"place": places[each.id], "members": each.parts, "words": _words(each)}
                for each in snapshot.elements()
                if not isinstance(each, Line)
            ],
            "lines": [_brief(each) | {"ends": each.parts} for each in snapshot.lines],
        }

    def evidence(self, element_id: str, *, every_source: bool) -> Row | None:
        if every_source:
            found = evidence(self._home, element_id, every_source=True)
        else:
            found = evidence_in(self._snapshot(Store(self._home)), element_id)
        if found is None:
            return None
        related = {"parts": found.parts, "lines": found.lines, "part_of": found.part_of}
        return (
            found.element.model_dump(mode="json")
            | _brief(found.element)
            | {name: [_brief(each) for each in elements] for name, elements in related.items()}
        )

    def record(self, source_id: str) -> Row | None:
        found = self._index.document(source_id)
        return found and {"source": found.source, "text": found.text[:_LONGEST_RECORD]}

    def _snapshot(self, store: Store) -> Snapshot:
        version = store.terms, store.file.seal().sha256
        if self._held is None or self._held[0] != version:
            self._held = version, store.snapshot()
        return self._held[1]

    def _warning(self, snapshot: Snapshot) -> str:
        build = last_build(self._home)
        if build is None:
            return "The model has not been built yet. Run: cos model build"
        if build.status == "complete":
            return ""
        sentences = [
            f"The last build is {build.status}, so this picture may be incomplete.",
            *(f"Its {stage.name} stage failed: {stage.detail.rstrip('.')}." for stage in build.failures),
            *(["The Root is from an earlier build."] if snapshot.root and snapshot.root.carried else []),
        ]
        return " ".join([*sentences, "For more, run: cos model status"])


def _brief(element: Element) -> Row:
    return {
        "id": element.id,
        "label": element.label,
        "kind": element.kind if isinstance(element, Point) else element.level,
        "domain": element.domain,
        "support": element.support,
        "inferred": element.inferred,
        "past": isinstance(element, Point | Line) and element.state == "past",
    }


def _words(element: Element) -> str:
    """What it can be found by, besides its label."""
    return " ".join([element.summary, *(element.addresses if isinstance(element, Point) else ())])
