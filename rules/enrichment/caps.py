"""The daily and monthly caps on a model server's use, in the operator's own days and months."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from rules.records.base import Notice
from rules.records.settings import Settings
from rules.records.usage import Usage

_WARN_AT = Decimal("0.8")


@dataclass
class Cap:
    setting: str  # its key under [model], such as "daily_tokens"
    window: str  # "2026-07-29", or "2026-07"
    limit: Decimal
    unit: str  # "tokens", or a currency
    used: Decimal = Decimal(0)

    def share_of(self, usage: Usage) -> Decimal:
        return Decimal(usage.tokens) if self.unit == "tokens" else usage.cost

    def admits(self, worst_case: Usage) -> bool:
        share = self.share_of(worst_case)
        return not share or self.used + share <= self.limit

    @property
    def percent_reached(self) -> int | None:
        """The highest threshold that has been passed."""
        if not self.used or self.used < self.limit * _WARN_AT:
            return None
        return 100 if self.used >= self.limit else 80

    @property
    def figures(self) -> str:
        places = 0 if self.unit == "tokens" else 2
        return f"{self.used:,.{places}f} of {self.limit:,.{places}f} {self.unit}"

    def alert(self, percent: int) -> tuple[Notice, str]:
        """The warning, and a key that is the same throughout one window."""
        period = self.setting.partition("_")[0]
        if percent < 100:
            text = f"The model has used {percent}% of its {period} cap ({self.figures})."
        else:
            until = "tomorrow" if period == "daily" else "next month"
            text = (
                f"The model has reached 100% of its {period} cap ({self.figures}), and rests until {until}."
            )
        text += f" The rules are not affected. To raise the cap: cos config set model.{self.setting} N"
        return Notice(code=f"model_cap_{percent}", text=text), f"model-cap/{period}/{self.window}/{percent}"


def caps_on(day: date, settings: Settings, usage: Iterable[Usage]) -> list[Cap]:
    model = settings.model
    caps = [
        Cap(f"{period}_{measure}", window, Decimal(getattr(model, f"{period}_{measure}")), unit)
        for period, window in (("monthly", f"{day:%Y-%m}"), ("daily", day.isoformat()))
        for measure, unit in (("tokens", "tokens"), ("cost", model.currency))
    ]
    for row in usage:
        spent_on = row.at.astimezone(settings.zone).date().isoformat()
        for cap in caps:
            if spent_on.startswith(cap.window):
                cap.used += cap.share_of(row)
    return caps
