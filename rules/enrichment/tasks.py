"""Which tasks are on, the model that each is pinned to, and the mail that each applies to."""

from collections.abc import Mapping
from typing import Literal

from rules.enrichment.labels import can_be_raised
from rules.records.candidate import Feature
from rules.records.finding import Finding, Kind
from rules.records.settings import Features, Settings

EMBEDDED = "(embedded)"
NOUNS = {Feature.LABELS: "labels", Feature.SUMMARIES: "summaries", Feature.DRAFTS: "drafts"}

Exposure = Literal["off", "observed", "visible"]


def exposure(feature: Feature, features: Features) -> Exposure:
    if getattr(features, f"{feature}_visible"):
        return "visible"
    return "observed" if getattr(features, f"{feature}_observe") else "off"


def pinned_models(settings: Settings) -> dict[Feature, str]:
    """Each task that is on and has somewhere to go. A name is empty when the operator has given none."""
    model = settings.model
    pinned: dict[Feature, str] = {}
    for feature, noun in NOUNS.items():
        if exposure(feature, settings.features) == "off":
            continue
        if feature is Feature.LABELS and model.embedded:
            pinned[feature] = EMBEDDED
        elif model.url:
            pinned[feature] = (getattr(model, f"{noun}_name") or model.name).strip()
    return pinned


def tasks_for(finding: Finding, pinned: Mapping[Feature, str]) -> tuple[Feature, ...]:
    """Always tasks of one model, since a message is sent only once."""
    if finding.kind in (Kind.JUNK, Kind.SENT) or finding.capped:
        return ()
    if can_be_raised(finding) or finding.unread_language:
        wanted = [Feature.LABELS]
    elif finding.kind is Kind.QUESTION or (finding.kind is Kind.TASK and "@" in finding.issuer):
        wanted = [Feature.DRAFTS, Feature.SUMMARIES]
    else:
        wanted = [Feature.SUMMARIES]
    on = [feature for feature in wanted if feature in pinned]
    return tuple(feature for feature in on if pinned[feature] == pinned[on[0]])
