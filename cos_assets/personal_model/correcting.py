"""Corrections that are typed as commands. They end up in model/corrections.md, like those made by hand."""

from collections.abc import Sequence
from datetime import datetime

from filelock import FileLock

from cos_assets.personal_model.building import LOCK
from resources.home import Home
from resources.personal_model.pages import CORRECTIONS
from resources.personal_model.store import Store, unknown_element
from rules.errors import InputError
from rules.memory.understanding import checked, without_secrets
from rules.personal_model.corrections import Action, Correction
from rules.personal_model.snapshot import Element, Point, Snapshot
from rules.personal_model.vocabulary import Kind


def correct_element(
    home: Home, element_id: str, at: datetime, *, name: str | None, summary: str | None, same_as: str | None
) -> str:
    store = Store(home)
    snapshot = store.snapshot()
    element = _element(snapshot, element_id)
    corrections = [
        Correction(action, element.id, without_secrets(checked(text, store.settings.work)))
        for action, text in ((Action.RENAME, name), (Action.DESCRIBE, summary))
        if text is not None
    ]
    if same_as is not None:
        other = snapshot.element(same_as)
        if other is None:
            raise unknown_element(same_as)
        if not (isinstance(element, Point) and isinstance(other, Point)) or other is element:
            raise InputError("Only two different points can be merged. Nothing was changed.")
        corrections.append(Correction(Action.MERGE, element.id, other.id))
    return f"Corrected {element.label}. {_recorded(home, at, corrections)}"


def forget_element(home: Home, element_id: str, at: datetime) -> str:
    element = _element(Store(home).snapshot(), element_id)
    return f"The model has forgotten {element.label}. " + _recorded(
        home, at, [Correction(Action.FORGET, element.id)]
    )


def _element(snapshot: Snapshot, element_id: str) -> Element:
    element = snapshot.element(element_id)
    if element is None:
        raise unknown_element(element_id)
    if isinstance(element, Point) and element.kind is Kind.SELF:
        raise InputError(
            "That point is you, and stays as it is. To say something of yourself: cos remember TEXT"
        )
    return element


def _recorded(home: Home, at: datetime, corrections: Sequence[Correction]) -> str:
    """The pages are written at once, or an edit still in one of them would overrule this later."""
    with FileLock(home.lock(LOCK), mode=0o600):
        store = Store(home)
        store.pages.record(at.astimezone(store.settings.zone).date().isoformat(), *corrections)
        store.pages.write(store.snapshot(), "")
    return f"To undo that, delete its line from {home.model_page(CORRECTIONS)}"
