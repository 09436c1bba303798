"""What a surveying domain holds, and the last survey that its verifier passed."""

from collections.abc import Iterator

from resources import layout
from resources.artefacts import Artefact, Chain
from resources.backlog import Backlog
from resources.home import Home
from rules.records.run import Stage, chain_name
from rules.records.survey import Holding, Survey


def latest_survey(home: Home, domain: str) -> Survey | None:
    verified = next(_surveyed(Chain(home, chain_name(Stage.VERIFICATION, domain))), None)
    return verified.record(layout.SURVEY, Survey) if verified else None


def holdings(backlog: Backlog) -> list[tuple[Artefact, frozenset[str] | None]]:
    """Source artefacts from before the backlog, each with the envelopes still in use; None means all.

    The last settled verification lists them, so the cost follows what is held and not the chain's age.
    """
    sources = backlog.chain(Stage.SOURCE)
    settled = (each for each in _surveyed(backlog.chain(Stage.VERIFICATION)) if not backlog.sources_of(each))
    held: list[tuple[Artefact, frozenset[str] | None]] = []
    newest = None
    if verified := next(settled, None):
        listed = verified.records(layout.HOLDINGS, Holding)
        held = [(Artefact(backlog.home, each.artefact), frozenset(each.source_ids)) for each in listed]
        newest = [ref for ref in verified.manifest.inputs if ref.chain == sources.name][-1]
    return held + [(source, None) for source in sources.after(newest) if source not in backlog.sources]


def _surveyed(chain: Chain) -> Iterator[Artefact]:
    for artefact in chain.newest_first():
        if artefact.damage():
            continue
        if layout.SURVEY not in artefact.manifest.outputs:
            return  # this domain judges each record by itself
        if not artefact.deleted:
            yield artefact
