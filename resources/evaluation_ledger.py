"""The ledger of self-evaluations, a file for each UTC month."""

from collections.abc import Iterator

from resources.home import Home
from resources.ledger import Ledger
from rules.records.evaluation import Evaluation


def record_evaluation(home: Home, evaluation: Evaluation) -> None:
    Ledger(home.evaluation_ledger(evaluation.at), Evaluation).append(evaluation)


def evaluations_newest_first(home: Home) -> Iterator[Evaluation]:
    for path in sorted(home.evaluation_ledgers.glob("*.jsonl"), reverse=True):
        yield from Ledger(path, Evaluation).newest_first()
