"""The slow domains' state as the commands print it."""

from collections.abc import Sequence

from rules.decisions.record import Decision, outcome_text
from rules.life.overview import Part


def parts_text(parts: Sequence[Part]) -> str:
    return "\n\n".join(
        "\n".join([part.heading, *(f"  {line}" + f"  [{line.id}]" * bool(line.id) for line in part.lines)])
        for part in parts
    )


def parts_rows(parts: Sequence[Part]) -> list[dict[str, object]]:
    return [part.model_dump(mode="json") for part in parts]


def decision_row(decision: Decision) -> dict[str, object]:
    outcomes = [
        {"id": each.fact_id, "recorded_at": each.recorded_at.isoformat(), "text": outcome_text(each)}
        for each in decision.outcomes
    ]
    return {
        "id": decision.fact.fact_id,
        "recorded_at": decision.fact.recorded_at.isoformat(),
        **decision.reasoning._asdict(),
        "review_on": decision.review_on,
        "outcomes": outcomes,
    }
