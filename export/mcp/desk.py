"""What the tools work on, and the one judgement of what an assistant may see."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property, partial

from resources.config import load_config
from resources.home import Home
from resources.item_store import ItemStore
from resources.memory.ledgers import fact_domains, facts_of
from resources.memory.questions import Questions
from resources.search.index import SearchIndex
from rules.email.boundary import mentions_work
from rules.errors import CosError, InputError
from rules.items.item import Item
from rules.memory.fact import MEMORY, typed_id
from rules.memory.questions import Question
from rules.memory.reminders import cited_fact
from rules.plain_text import one_line
from rules.records.settings import Settings


@dataclass(frozen=True)
class Desk:
    home: Home
    index: SearchIndex
    describe: Callable[[Settings, str, str], str]  # the purpose of a domain's rule
    clock: Callable[[], datetime]

    def view(self) -> "View":
        """For one call. The config is read each time, so hiding a domain needs no restart."""
        config = load_config(self.home)
        if any(warning.code in ("config_invalid", "config_broken") for warning in config.warnings):
            raise CosError("The config has a fault, so what it hides is in doubt. Run: cos doctor")
        return View(self.home, config.settings, self.clock())


class View:
    def __init__(self, home: Home, settings: Settings, now: datetime) -> None:
        self.home, self.settings, self.now = home, settings, now
        self._facts = cache(partial(facts_of, home))

    @cached_property
    def hidden(self) -> frozenset[str]:
        named = frozenset(self.settings.assistant.hidden_domains)
        return named.union(fact_domains(self.home)) if MEMORY in named else named

    @cached_property
    def store(self) -> ItemStore:
        return ItemStore(self.home)

    @property
    def as_of(self) -> datetime:
        """Items stand as the last brief left them, as they do in `cos items`."""
        return self.store.briefs[-1] if self.store.briefs else self.now

    @cached_property
    def every_item(self) -> Sequence[Item]:
        return self.store.items(self.settings, self.as_of)

    @cached_property
    def items(self) -> Sequence[Item]:
        return [item for item in self.every_item if self._shows(item)]

    def item(self, item_id: str) -> Item | None:
        return next((item for item in self.items if typed_id(item_id) in (item.id, *item.aliases)), None)

    @cached_property
    def questions(self) -> Sequence[Question]:
        """One that is about no fact was asked about the mail."""
        return [
            asked.question
            for asked in Questions(self.home)
            if asked.is_open
            and (asked.question.domain or "email") not in self.hidden
            and not mentions_work(asked.question.text, self.settings.work)
        ]

    def _shows(self, item: Item) -> bool:
        """A fact that was forgotten or amended leaves at once, and not only with the next brief."""
        fact = cited_fact(item.lead.finding.source_citation.source_id)
        return item.domain not in self.hidden and (
            fact is None or (fact[0] not in self.hidden and self._facts(fact[0]).stands(fact[1]))
        )


def not_found(asked_id: str) -> InputError:
    """The same for what is hidden and for what does not exist."""
    return InputError(f'Nothing that you may see has the id "{one_line(asked_id, 40)}".')
