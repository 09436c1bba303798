"""The personal model in the data home. Reading it changes nothing there.

The store is imported inside each function, since every brief imports this package to check its seals.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from resources.home import Home

if TYPE_CHECKING:
    from rules.personal_model.snapshot import Evidence, Snapshot


def snapshot(home: Home) -> "Snapshot":
    """Unredacted. It is empty before the first build."""
    from resources.personal_model.store import Store

    return Store(home).snapshot()


def evidence(home: Home, element_id: str, *, every_source: bool = False) -> "Evidence | None":
    """For many elements, take one snapshot and call `rules.personal_model.snapshot.evidence_in`."""
    from resources.personal_model.store import Store
    from rules.personal_model.snapshot import evidence_in

    store = Store(home)
    whole = replace(store.composition, most_sources=None).snapshot() if every_source else store.snapshot()
    return evidence_in(whole, element_id)
