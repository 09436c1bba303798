"""What each tier does. The operator edits it as config/policy.toml."""

from collections.abc import Mapping

from pydantic import Field

from rules.plain_text import one_line
from rules.records.base import Record
from rules.records.routing import Handling, Tier

_DEFAULTS = dict(zip(Tier, Handling, strict=True))
# Blocked would hide every stranger's bill, and direct would let anyone start a run.
_FOR_STRANGERS = (Tier.PRIORITY, Tier.STANDARD, Tier.PUBLIC)


class Policy(Record):
    default_tier: Tier = Tier.STANDARD
    tiers: dict[Tier, Handling] = Field(default_factory=_DEFAULTS.copy)


def read_policy(values: Mapping[str, object]) -> tuple[Policy, list[str]]:
    """The policy, with the default in place of each faulty value, and what was wrong with those."""
    faults = [f"there is no setting {one_line(key, 40)}" for key in values if key not in Policy.model_fields]
    default = _word(values.get("default_tier", Tier.STANDARD))
    if default not in _FOR_STRANGERS:
        faults.append(f"default_tier must be one of {', '.join(_FOR_STRANGERS)}")
        default = Tier.STANDARD
    table, tiers = values.get("tiers", {}), _DEFAULTS.copy()
    if not isinstance(table, dict):
        faults.append("tiers must be a table")
        table = {}
    for name, value in table.items():
        tier, handling = _word(name), _word(value)
        if tier not in tiers:
            faults.append(f"there is no tier {one_line(name, 40)}")
        elif handling not in (allowed := _allowed(Tier(tier), Tier(default))):
            faults.append(f"tiers.{tier} must be one of {', '.join(allowed)}")
        else:
            tiers[Tier(tier)] = Handling(handling)
    return Policy(default_tier=Tier(default), tiers=tiers), faults


def _allowed(tier: Tier, default: Tier) -> list[Handling]:
    barred = {Handling.AUDIT_ONLY: tier is not Tier.BLOCKED, Handling.DELIVER_NOW: tier is default}
    return [handling for handling in Handling if not barred.get(handling)]


def _word(value: object) -> str:
    return str(value).strip().lower().replace("-", "_")
