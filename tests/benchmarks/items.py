"""How the fold's cost grows with the evidence. Run: python -m tests.benchmarks.items"""

import random
import time

from rules.items.fold import fold
from rules.records.correction import Action, Correction
from tests.support.desk import SETTINGS, moment
from tests.support.evidence import SORTS, piece


def mixed(number, chance):
    sort, issuer = chance.choice(list(SORTS)), chance.randrange(200)
    return piece(number, sort, number // 10, issuer=issuer, due=14, amount=chance.randrange(1, 9))


SHAPES = {
    "mixed mail from 200 issuers": mixed,
    "one issuer's unpaid bills and receipts, all of one sum": lambda number, _: piece(
        number, ("bill", "bill", "receipt")[number % 3], number, due=14, amount=84
    ),
    "one endless thread": lambda number, _: piece(number, "question", number // 10, answers=0),
    "one notice, repeated": lambda number, _: piece(number, "alarm", number // 10),
}


def main():
    for name, make in SHAPES.items():
        chance, figures = random.Random(1), []
        evidence = [make(number, chance) for number in range(20_000)]
        for count in (2_000, 10_000, 20_000):
            done = [
                Correction(item_id=each.item_id, action=Action.DONE, at=each.dated, sequence=1)
                for each in evidence[:count:10]
            ]
            began = time.process_time()
            fold(evidence[:count], done, SETTINGS, moment(2_100))
            figures.append(f"{count:,} in {time.process_time() - began:.2f} s")
        print(f"{name}: {', '.join(figures)}")


if __name__ == "__main__":
    main()
