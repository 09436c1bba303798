"""Putting a backlog's mail to the configured models, the most promising first."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cos_assets.children.task import Task
from cos_assets.domains import DOMAINS
from resources import layout
from resources.artefacts import Artefact
from resources.feature_changes import record_feature_changes
from resources.models.consultation import Consultation
from resources.models.exchanges import Exchanges
from rules.enrichment.model_input import ModelInput
from rules.enrichment.tasks import EMBEDDED, pinned_models, tasks_for
from rules.errors import CosError
from rules.guards import is_lit
from rules.records.base import Notice, Visibility
from rules.records.candidate import Addition, Feature
from rules.records.finding import Finding
from rules.records.run import Disclosure, Summary
from rules.records.usage import CallResult

_UNAVAILABLE = "Model enrichment was unavailable; deterministic checks completed."


class _Question(NamedTuple):
    shown: ModelInput
    tasks: tuple[Feature, ...]
    model: str
    pressing: bool

    @property
    def turn(self) -> tuple[bool, bool, bool, int]:
        """When time runs short, a second look at personal mail is worth more than any summary."""
        labels = Feature.LABELS in self.tasks
        return labels and self.shown.bulk, not labels, not self.pressing, -self.shown.sent_on.toordinal()


class Enrichment:
    def __init__(self, task: Task, deadline: float) -> None:
        self._task, self._deadline = task, deadline
        self._pinned = pinned_models(task.settings)
        self._counts: Counter[str] = Counter()
        self._disclosures: list[Disclosure] = []
        self._troubles: list[Notice] = []
        self.additions: dict[str, tuple[Addition, ...]] = {}  # by source id

    def take(self, sources: Sequence[Artefact], findings: Iterable[Finding]) -> None:
        task = self._task
        record_feature_changes(task.home, task.settings.features, task.run.at, "edited by hand")
        questions = sorted(self._questions(sources, findings), key=lambda question: question.turn)
        self._counts["model_eligible"] = len(questions)
        self._label_here([question.shown for question in questions if question.model == EMBEDDED])
        self._ask_server([question for question in questions if question.model != EMBEDDED])

    def summary(self) -> Summary:
        """Never partial: nothing is owed, so a retry would have nothing to do."""
        return Summary(
            counts={**self._counts, "additions": sum(map(len, self.additions.values()))},
            errors=tuple(dict.fromkeys(trouble.code for trouble in self._troubles)),
            warnings=tuple(
                Notice(code=each.code, text=f"{_UNAVAILABLE} {each.text}") for each in self._troubles
            ),
            model=", ".join(dict.fromkeys(self._pinned.values())),
            model_inputs=tuple(self._disclosures),
        )

    def _questions(self, sources: Sequence[Artefact], findings: Iterable[Finding]) -> Iterator[_Question]:
        domain = DOMAINS[self._task.domain]
        if domain.model_input is None:
            return
        wanted: dict[str, tuple[tuple[Feature, ...], bool]] = {}
        for finding in findings:
            if tasks := tasks_for(finding, self._pinned):
                pressing = finding.visibility is Visibility.ACT or bool(finding.unread_language)
                wanted.setdefault(finding.source_id, (tasks, pressing))
        for source in sources:
            for envelope in () if source.damage() else source.records(layout.ENVELOPES, domain.envelope):
                tasks, pressing = wanted.pop(envelope.source_id, ((), False))
                if tasks and (shown := domain.model_input(envelope, self._task.settings)):
                    yield _Question(shown, tasks, self._pinned[tasks[0]], pressing)

    def _label_here(self, messages: Sequence[ModelInput]) -> None:
        if not messages:
            return
        from resources.models.embedded import EmbeddedLabeller, labeller_folder

        try:
            labeller = EmbeddedLabeller(labeller_folder(self._task.home, self._task.settings.model))
        except CosError as error:
            self._troubles.append(Notice(code=error.code, text=str(error)))
            return
        for shown in messages:
            if time.monotonic() < self._deadline:
                self._counts["model_answered"] += 1
                self._offer(shown, labeller.additions(shown, self._task.run.at))

    def _ask_server(self, questions: Sequence[_Question]) -> None:
        task, exchanges = self._task, Exchanges(self._task.home)
        exchanges.charge_interrupted()
        if not questions:
            return
        earlier = exchanges.about({question.shown.source_id for question in questions})
        consultation = Consultation(task.home, task.settings, task.run, self._deadline)
        for shown, tasks, model, _ in questions:
            if exchange := earlier.get(shown.source_id) or consultation.ask(shown, tasks, model):
                self._counts["model_remembered" if shown.source_id in earlier else "model_calls"] += 1
                self._counts["model_answered"] += exchange.usage.result is CallResult.ANSWERED
                self._disclosures.append(exchange.disclosure)
                self._offer(shown, exchange.additions)
        self._troubles += consultation.troubles

    def _offer(self, shown: ModelInput, additions: Iterable[Addition]) -> None:
        features = self._task.settings.features
        self.additions[shown.source_id] = tuple(
            addition.model_copy(update={"shown": is_lit(addition, features)})
            for addition in additions
            if addition.task in self._pinned
        )
