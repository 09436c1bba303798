"""Getting the stages' processes ready ahead of their turn."""

import os
from collections.abc import Callable

from resources.home import Home
from resources.processes import keep_ready
from resources.workers import head_start

_STAGES = ("collector", "rule_engine", "enricher", "verifier", "publisher")


def prepare_stages() -> None:
    """Returns at once. Called before Dagster is imported, the two sets of imports run side by side."""
    keep_ready([f"{__package__}.{module}" for module in (*_STAGES, "preloading")])


def scan_ahead(home: Home) -> Callable[[], bool]:
    """Makes a home's first no-send scan while Dagster is imported. The publisher repeats any but a pass."""

    def scan() -> None:
        from resources.no_send import unsettled_breaches

        os.nice(10)  # on two cores, the two sets of imports come first
        unsettled_breaches(home)

    return (lambda: False) if home.last_no_send_scan.exists() else head_start(scan)
