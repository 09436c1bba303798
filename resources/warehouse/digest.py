"""Runs, coverage and spend over some days, straight from the ledgers."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from resources.home import Home
from resources.warehouse.period import days_before, period_warehouse
from resources.warehouse.scripts import scripts
from rules.records.settings import Settings

_TOTALS = ("due", "missed", "runs", "short_runs", "briefs", "confirmed", "warnings", "messages")


def digest_of(home: Home, settings: Settings, at: datetime, days: int) -> dict[str, Any]:
    since = days_before(settings, at, days)
    with period_warehouse(home, settings, since, at) as opened:
        by_day, sources, models = (
            opened.rows(scripts("steps")[name]) for name in ("days", "source_coverage", "spend")
        )
    cost: dict[str, Decimal] = {}
    for model in models:
        model["cost"] = sum(map(Decimal, model.pop("costs")), Decimal(0))
        cost[model["currency"]] = cost.get(model["currency"], Decimal(0)) + model["cost"]
    return {
        "since": since,
        "until": at,
        **{name: sum(day[name] for day in by_day) for name in _TOTALS},
        "coverage": sources,
        "spend": {
            "calls": sum(model["calls"] for model in models),
            "tokens": sum(model["input_tokens"] + model["output_tokens"] for model in models),
            "cost": cost,
            "models": models,
        },
        "days": by_day,
    }
