"""Getting the stages' processes ready ahead of their turn."""

from resources.processes import keep_ready

_STAGES = ("collector", "rule_engine", "enricher", "verifier", "publisher")


def prepare_stages() -> None:
    """Returns at once. Called before Dagster is imported, the two sets of imports run side by side."""
    keep_ready([f"{__package__}.{module}" for module in (*_STAGES, "preloading")])
