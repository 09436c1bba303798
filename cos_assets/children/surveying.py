"""Surveying all that a domain holds, as the rule engine and the verifier each do."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from cos_assets.children.task import Task
from cos_assets.domains import DOMAINS
from resources import layout
from resources.artefacts import Artefact
from resources.surveys import holdings
from rules.records.envelope import Envelope
from rules.records.run import ArtefactRef
from rules.records.survey import Holding
from rules.surveyor import Surveyor


class Surveying:
    def __init__(self, task: Task, surveyor: Surveyor[Any], sources: Sequence[Artefact], today: date) -> None:
        domain, self._surveyor = DOMAINS[task.domain], surveyor
        self._found: dict[str, tuple[ArtefactRef, Envelope]] = {}
        for source, in_use in [*holdings(task.backlog()), *((source, None) for source in sources)]:
            if source.damage():
                continue  # the collector reads its files again
            for envelope in source.records(layout.ENVELOPES, domain.envelope):
                if in_use is None:
                    wanted = not (
                        domain.work_breach(envelope, task.settings) or domain.secret_breach(envelope)
                    )
                else:
                    wanted = envelope.source_id in in_use
                if wanted:
                    self._found[envelope.source_id] = source.ref, envelope
        self._envelopes = [envelope for _, envelope in self._found.values()]
        self.survey = surveyor.survey(self._envelopes, today)

    def audit(self) -> list[str]:
        return self._surveyor.audit(self.survey, self._envelopes)

    def still_held(self) -> list[Holding]:
        spent = set(self.survey.spent)
        held: dict[ArtefactRef, list[str]] = {}
        for source_id, (ref, _) in self._found.items():
            if source_id not in spent:
                held.setdefault(ref, []).append(source_id)
        return [Holding(artefact=ref, source_ids=tuple(ids)) for ref, ids in held.items()]
