"""What Dagster is told of a stage: counts, hashes, paths and guard results, and never mail text."""

from collections.abc import Iterable
from typing import Any

import dagster as dg

from cos_assets.stages import StageOutcome
from rules.records.run import Guard

_LISTED = 20

GUARD_PURPOSES = {
    Guard.ABSENCE_PROOF: "Two independent counts of every folder agree.",
    Guard.WORK_BOUNDARY: "No work record was stored.",
    Guard.DETERMINISTIC_FLOOR: "No candidate drops or lowers what the rules found.",
    Guard.CITATION: "Every candidate cites a stored record that supports it.",
    Guard.IDENTITY_AND_SECRETS: "No secret or identity document was stored.",
    Guard.ARTEFACT_EXISTENCE: "The artefacts behind the briefs exist, with the hashes that were recorded.",
    Guard.DARK_FEATURES: "No model text is offered by a feature that is not switched to visible.",
}


def check_specs(key: dg.AssetKey, guards: Iterable[Guard]) -> list[dg.AssetCheckSpec]:
    """None blocks: a red check is a warning in the brief, never a missing brief."""
    return [dg.AssetCheckSpec(guard.value, asset=key, description=GUARD_PURPOSES[guard]) for guard in guards]


def materialization(
    key: dg.AssetKey, outcome: StageOutcome, guards: Iterable[Guard], **extra: Any
) -> dg.MaterializeResult[None]:
    metadata: dict[str, Any] = {"result": outcome.result.value, **extra}
    if artefact := outcome.artefact:
        manifest = artefact.manifest
        metadata |= manifest.summary.counts | {
            "artefact": dg.MetadataValue.path(artefact.folder),
            "manifest_sha256": artefact.ref.sha256,
            "file_hashes": dg.MetadataValue.json(manifest.outputs),
            "seconds": manifest.seconds,
            "errors": ", ".join(manifest.summary.errors) or "none",
        }
    elif outcome.failure:
        metadata["errors"] = outcome.failure.code
    return dg.MaterializeResult(
        asset_key=key, metadata=metadata, check_results=[_check(key, guard, outcome) for guard in guards]
    )


def _check(key: dg.AssetKey, guard: Guard, outcome: StageOutcome) -> dg.AssetCheckResult:
    breaches = outcome.artefact.manifest.summary.guards.get(guard) if outcome.artefact else None
    if breaches is None:
        reason = f"Not checked: the stage's result was {outcome.result}."
    else:
        reason = "; ".join(f"{breach.subject}: {breach.reason}" for breach in breaches[:_LISTED])
    return dg.AssetCheckResult(
        asset_key=key,
        check_name=guard.value,
        passed=not reason,
        description=reason or "It held.",
        metadata={"breaches": len(breaches or ()), "reason": reason or "none"},
    )
