"""What could be deleted without losing an open item or failing `cos verify`, and deleting one of them."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from filelock import FileLock, Timeout

from resources import layout
from resources.approvals import ApprovalEvent, Operation, approve, carry_out, names_one_item
from resources.artefacts import Artefact, Chain, DamagedArtefact
from resources.backlog import Backlog
from resources.backups.records import backups
from resources.disk import tend_reserve
from resources.home import Home
from resources.item_store import ItemStore
from resources.surveys import latest_survey
from rules.errors import CosError, InputError
from rules.items.item import State
from rules.plain_text import counted, one_line
from rules.records.base import sha256
from rules.records.coverage import Outcome, Sighting
from rules.records.run import Stage
from rules.records.settings import Settings

TEXT_KEPT_FOR = timedelta(days=90)
_APPROVAL_LIFE = timedelta(minutes=10)


@dataclass(frozen=True)
class Proposal:
    item: str  # a path, relative to the home if it lies inside
    size: int
    what: str
    loses: str

    @property
    def id(self) -> str:
        return sha256(self.item)[:8]


def proposals(home: Home, settings: Settings, at: datetime) -> list[Proposal]:
    """Largest first. Nothing is changed."""
    found = [*_old_text(home, settings, at), *_older_backups(home), *_leftovers(home)]
    worthwhile = [proposal for proposal in found if proposal.size and names_one_item(proposal.item)]
    return sorted(worthwhile, key=lambda proposal: (-proposal.size, proposal.item))


def remove(home: Home, settings: Settings, typed_id: str, at: datetime) -> tuple[Proposal, ApprovalEvent]:
    """Naming one proposal is the operator's approval of it. It must still hold once no run is under way."""
    tend_reserve(home, settings.disk)
    with FileLock(home.lock("run"), mode=0o600), ExitStack() as held:
        wanted = typed_id.strip().strip("[]").lower()
        proposal = next((each for each in proposals(home, settings, at) if each.id == wanted), None)
        if proposal is None:
            raise InputError(
                f'"{one_line(typed_id, 40)}" is not the id of one proposal. Nothing was deleted. '
                "To list them, run: cos cleanup"
            )
        path = home.root / proposal.item
        if path == home.dagster:
            try:
                held.enter_context(FileLock(home.lock("up"), timeout=0, mode=0o600))
            except Timeout:
                raise CosError("Dagster is using that. Stop cos up or the service, then try again.") from None
        approval = approve(home, proposal.item, Operation.DELETE, at, _APPROVAL_LIFE)
        return proposal, carry_out(home, approval, proposal.item, Operation.DELETE, at, lambda: _delete(path))


def _delete(path: Path) -> str:
    size = _size(path)
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink()
    return f"deleted {counted(size, 'byte')}"


def _old_text(home: Home, settings: Settings, at: datetime) -> Iterator[Proposal]:
    """Only the envelopes go. The manifest, findings and sightings stay, so nothing is collected twice."""
    items = ItemStore(home).items(settings, at)
    awake = [item for item in items if item.is_live or item.state is State.DORMANT]
    cited = {piece.finding.source_id for item in awake for piece in item.evidence}
    for collection in _settled_collections(home):
        with suppress(DamagedArtefact):
            collected = collection.manifest.run.at
            path = collection.folder / layout.ENVELOPES
            if at - collected < TEXT_KEPT_FOR or not path.resolve().is_relative_to(home.artefacts.resolve()):
                continue
            sightings = collection.records(layout.SIGHTINGS, Sighting)
            stored = {sighting.source_id for sighting in sightings if sighting.outcome is Outcome.STORED}
            if not stored & cited:
                day = collected.astimezone(settings.zone).date()
                what = f"The stored text of {counted(len(stored), 'record')} collected on {day}"
                loses = "cos can no longer show or search that text. The originals are untouched."
                yield Proposal(home.relative(path), _size(path), what, loses)


def _settled_collections(home: Home) -> Iterator[Artefact]:
    for chain in Chain.every(home):
        *kind, domain = chain.name.split("/")
        # A domain that surveys needs its envelopes again at every turn.
        if kind[-1:] == [Stage.SOURCE] and latest_survey(home, domain) is None:
            waiting = Backlog(home, domain, history=len(kind) > 1).sources
            # The verifier looks again at the newest, however old that is.
            yield from chain.after(None)[: -max(len(waiting), 1)]


def _older_backups(home: Home) -> Iterator[Proposal]:
    present = {made.path: made for made in backups(home) if _size(Path(made.path)) == made.size}
    made = sorted(present.values(), key=lambda backup: backup.made_at)
    for backup in made[:-1]:
        if Path(backup.path).stat().st_dev == home.root.stat().st_dev:
            loses = f"The newer backup at {made[-1].path} stays."
            yield Proposal(backup.path, backup.size, f"The backup of {backup.made_at.date()}", loses)


def _leftovers(home: Home) -> Iterator[Proposal]:
    def proposal(path: Path, what: str, loses: str) -> Proposal:
        return Proposal(home.relative(path), _size(path), what, loses)

    yield proposal(
        home.dagster, "Dagster's history and logs", "Its UI forgets past runs. Briefs need none of it."
    )
    for path in home.set_aside.glob("*"):
        yield proposal(path, "What a restore set aside", "The config that this home had before the restore.")
    for path in home.unusable_drops("").glob("*/*"):
        yield proposal(path, "Something posted that could not be used", "Only that file.")


def _size(path: Path) -> int:
    try:
        files = path.rglob("*") if path.is_dir() and not path.is_symlink() else [path]
        return sum(file.lstat().st_size for file in files if not file.is_dir())
    except OSError:
        return 0
