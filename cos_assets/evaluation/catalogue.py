"""The measures that an evaluation reports, as measures.toml declares them."""

import tomllib
from collections.abc import Iterator, Mapping
from importlib.resources import files

from cos_assets.evaluation.inquiry import Figure
from rules.records.evaluation import Measure, Period


def measures(period: Period, figures: Mapping[str, Figure], incomplete: bool) -> Iterator[Measure]:
    declared = tomllib.loads((files("cos_assets.evaluation") / "measures.toml").read_text(encoding="utf-8"))
    reasons = declared.pop("reasons")
    for group, entries in declared.items():
        for name, entry in entries.items():
            (_, value, parts), reason = figures.get(name, Figure(name, None)), None
            if value is not None:
                value = int(value) if value == int(value) else round(float(value), 3)
            elif period is Period.DAILY and entry.get("weekly"):
                reason = reasons["weekly"]
            else:
                reason = reasons["incomplete" if incomplete else entry.get("absent", "incomplete")]
            yield Measure(
                name=name,
                group=group,
                title=entry["title"],
                value=value,
                parts=parts or {},
                not_measured=reason,
            )
