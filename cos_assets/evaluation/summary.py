"""An evaluation in a few lines: two when all is well."""

from collections.abc import Iterator, Mapping

from cos_assets.evaluation.warning import by_code, headline
from rules.plain_text import counted
from rules.records.evaluation import Fault


def summary(values: Mapping[str, float | None], faults: list[Fault], covered: str | None) -> Iterator[str]:
    if not faults:
        yield f"System: {_runs(values)}."
        yield f"Coverage: {_coverage(values, covered)}."
    for alike in by_code(faults).values():
        yield f"System warning: {headline(alike)}"
        yield f"Evidence: {alike[-1].evidence}"
        yield f"Artefact: {alike[-1].artefact}"


def _runs(values: Mapping[str, float | None]) -> str:
    expected, late, published = (
        int(values.get(name) or 0) for name in ("expected_runs", "late_runs", "published_briefs")
    )
    if not expected:
        return f"no scheduled run was due, and {counted(published, 'brief was', 'briefs were')} published"
    lateness = f" ({late:,} late)" if late else ""
    if expected == 1:
        return f"the 1 expected run produced a verified brief{lateness}"
    return f"all {expected:,} expected runs produced verified briefs{lateness}"


def _coverage(values: Mapping[str, float | None], covered: str | None) -> str:
    if not (covered and values.get("collections")):
        return "not measured, as no mail was read in this period"
    return f"mail confirmed through {covered}; no deterministic findings were lost"
