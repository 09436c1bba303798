"""An evaluation as text, for the terminal and for its run folder."""

from collections.abc import Iterator
from itertools import groupby

from rules.plain_text import counted, one_line
from rules.records.evaluation import Change, Evaluation, Glance, Measure

_GROUP_TITLES = {
    "reliability": "Reliability",
    "recall": "Recall and noise",
    "model": "Model quality",
    "memory": "Memory quality",
    "security": "Security and boundaries",
    "maintainability": "Maintainability",
}
Section = tuple[str, list[str]]  # a heading, then its lines


def report_text(evaluation: Evaluation, *, full: bool) -> str:
    """Without `full`, only what is worth reading unasked: on a healthy day, two lines."""
    sections = [*reading_sections(evaluation), *(record_sections(evaluation) if full else ())]
    blocks = ["\n".join([heading, *(f"  {line}" for line in lines)]) for heading, lines in sections if lines]
    return "\n\n".join(["\n".join(evaluation.summary), *blocks])


def reading_sections(evaluation: Evaluation) -> Iterator[Section]:
    if (comparison := evaluation.comparison) and comparison.changes:
        heading = (
            f"Of {counted(comparison.compared, 'recent message')}, the new rules judge these differently"
        )
        yield (
            heading,
            [f"{_named(change)} ({_difference(change)})" for change in comparison.changes],
        )
    yield (
        "Unflagged mail. Does any of it need you, or belong to work?",
        list(map(_named, evaluation.unflagged)),
    )
    yield (
        "Trends: the daily mean of each week, oldest first",
        [f"{trend.title}: {', '.join(map(figure, trend.weekly))}" for trend in evaluation.trends],
    )
    yield (
        "Proposed changes. None has been applied",
        [
            f"{each.text} (see {each.artefact})" + (f" To apply it: {each.command}" if each.command else "")
            for each in evaluation.proposals
        ],
    )
    yield "Risks that remain", list(evaluation.risks)


def record_sections(evaluation: Evaluation) -> Iterator[Section]:
    yield "Findings", [f"{fault.text} {fault.evidence} (see {fault.artefact})" for fault in evaluation.faults]
    for group, measures in groupby(evaluation.measures, lambda measure: measure.group):
        yield _GROUP_TITLES[group], [f"{measure.title}: {_result(measure)}" for measure in measures]
    previous = f"{evaluation.previous_at:%Y-%m-%dT%H:%M:%SZ}" if evaluation.previous_at else "none lately"
    yield (
        f"This {evaluation.period} evaluation",
        [
            f"Period: {evaluation.since:%Y-%m-%dT%H:%M:%SZ} to {evaluation.at:%Y-%m-%dT%H:%M:%SZ}",
            f"Version: {evaluation.version}, with rules {evaluation.rules_hash[:12]}",
            f"The one before: {previous}",
        ],
    )


def figure(value: float | None) -> str:
    return "–" if value is None else f"{value:,.3f}".rstrip("0").rstrip(".")


def _result(measure: Measure) -> str:
    if measure.value is None:
        return f"not measured ({measure.not_measured})"
    parts = ", ".join(f"{reason} {count:,}" for reason, count in measure.parts.items())
    return figure(measure.value) + (f" ({parts})" if parts else "")


def _difference(change: Change) -> str:
    moved = f"{change.before} before, {change.after} now"
    return ", ".join(moved if name == "visibility" else f"another {name}" for name in change.differs)


def _named(message: Glance) -> str:
    return (
        f"{one_line(message.sender, 60) or '(no sender)'}: {one_line(message.subject, 100) or '(no subject)'}"
    )
