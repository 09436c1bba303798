"""Measuring the product and a peer in one run, for the modules of tests/benchmarks/ratios."""

import os
import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple

COS = Path(sys.executable).with_name("cos")


@dataclass(frozen=True)
class Row:
    """`target` bounds product / peer. With no peer, it bounds the product's own figure."""

    work: str
    peer: float | None
    product: float
    target: float
    unit: str = "s"

    @property
    def met(self):
        return self.product <= self.target * (1 if self.peer is None else self.peer)

    def cells(self):
        product, verdict = self._figure(self.product), "met" if self.met else "missed"
        if self.peer is None:
            return self.work, "", product, "", f"at most {self._figure(self.target)}", verdict
        ratio = f"{self.product / self.peer:.2f}" if self.peer else ""
        return self.work, self._figure(self.peer), product, ratio, f"at most {self.target:g}", verdict

    def _figure(self, value):
        return f"{value:,.0f} {self.unit}".strip() if value >= 100 else f"{value:.3g} {self.unit}".strip()


class Cost(NamedTuple):
    wall: float
    cpu: float


def cost_of(work):
    """The seconds that `work()` takes. CPU time includes that of every descendant that was waited for."""
    began, used = time.perf_counter(), _cpu_seconds()
    work()
    return Cost(time.perf_counter() - began, _cpu_seconds() - used)


def median_cost(costs):
    return Cost(*map(median, zip(*costs, strict=True)))


def environment(**variables):
    """Byte code is cached, as it is in any installation."""
    kept = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return kept | {name: str(value) for name, value in variables.items()}


def command(*words, **variables):
    """Work that runs a whole command, which must succeed."""
    return lambda: subprocess.run(
        list(map(str, words)), env=environment(**variables), check=True, capture_output=True
    )


def in_turns(*works, rounds=5):
    """Each one's median cost. They take turns, so that other load falls on all alike, after one warm-up."""
    costs = [[cost_of(work) for work in works] for _ in range(rounds + 1)][1:]
    return [median_cost(each) for each in zip(*costs, strict=True)]


def time_rows(work, peer, product, target):
    """Two rows from two `Cost`s."""
    yield Row(f"{work}, wall", peer.wall, product.wall, target)
    yield Row(f"{work}, CPU", peer.cpu, product.cpu, target)


def _cpu_seconds():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)
