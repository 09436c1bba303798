"""What each stage still owes: the artefacts that no published brief has accounted for."""

from dataclasses import dataclass
from functools import cached_property

from resources.artefacts import Artefact, Chain
from resources.home import Home
from resources.publications import last_standing
from rules.errors import CosError
from rules.records.run import ArtefactRef, Stage, chain_name


class NothingToDo(CosError):
    def __init__(self) -> None:
        super().__init__("The stage before this one left nothing to work on.", "nothing_to_do")


@dataclass(frozen=True)
class Backlog:
    """Each stage takes the whole backlog, so its newest artefact stands for all its earlier ones."""

    home: Home
    domain: str
    history: bool = False
    apart: bool = False

    def chain(self, stage: Stage) -> Chain:
        return Chain(self.home, chain_name(stage, self.domain, history=self.history))

    @cached_property
    def sources(self) -> list[Artefact]:
        return self.chain(Stage.SOURCE).after(self._settled())

    def newest(self, stage: Stage) -> Artefact | None:
        """The stage's newest artefact, if it is intact and deals with any of the backlog."""
        head = self.chain(stage).head()
        return head if head and not head.damage() and self.sources_of(head) else None

    def sources_of(self, artefact: Artefact) -> list[Artefact]:
        taken = set(artefact.manifest.inputs)
        return [source for source in self.sources if source.ref in taken]

    def _settled(self) -> ArtefactRef | None:
        if not (self.history or self.apart):
            return last_standing(self.home).of(self.domain).accounted
        # Briefs read these only as verifications, so here it is the verifier that settles a source.
        source_chain = self.chain(Stage.SOURCE).name
        for verified in self.chain(Stage.VERIFICATION).newest_first():
            if not verified.damage():
                return [ref for ref in verified.manifest.inputs if ref.chain == source_chain][-1]
        return None
