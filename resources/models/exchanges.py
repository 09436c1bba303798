"""What has been sent to a model server, what came back, and what it used."""

from collections.abc import Container

from pydantic import Field

from resources.home import Home
from resources.ledger import Ledger
from rules.records.base import Record
from rules.records.candidate import Addition
from rules.records.run import Disclosure
from rules.records.usage import USAGE_LEDGER, Usage


class Exchange(Record):
    """Written before a request leaves, as if it were lost at full price, and again once it is over."""

    schema_name: str = Field("model-exchange/v1", alias="schema")
    disclosure: Disclosure
    usage: Usage
    answered_by: str = ""  # as the server names its model
    additions: tuple[Addition, ...] = ()


def usage_ledger(home: Home) -> Ledger[Usage]:
    return Ledger(home.ledger(USAGE_LEDGER), Usage)


class Exchanges:
    """Each ledger has one writer at a time, which the run's or the build's lock ensures. Usage is shared."""

    def __init__(self, home: Home, ledger: str = "model-exchanges") -> None:
        self._ledger = Ledger(home.ledger(ledger), Exchange)
        self._usage = usage_ledger(home)

    def charge_interrupted(self) -> None:
        """Calls are made one by one, so only the last can have been cut short by a kill."""
        last = self._ledger.last()
        if last and all(each.call_id != last.usage.call_id for each in self._usage.newest_first()):
            self._usage.append(last.usage)

    def about(self, source_ids: Container[str]) -> dict[str, Exchange]:
        return {each.usage.source_id: each for each in self._ledger if each.usage.source_id in source_ids}

    def begin(self, exchange: Exchange) -> None:
        self._ledger.append(exchange)

    def finish(self, exchange: Exchange) -> None:
        self._ledger.append(exchange)
        self._usage.append(exchange.usage)
