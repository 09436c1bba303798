"""What follows from other assets, and not from the clock."""

import dagster as dg

_Condition = dg.AutomationCondition

# A red check on the brief reports only what a spot check met. The evaluation looks at everything.
AFTER_A_FAILED_CHECK = (
    _Condition.any_deps_match(_Condition.any_checks_match(_Condition.check_failed())).newly_true()
    & ~_Condition.in_progress()
).with_label("a check on the brief has turned red")

automation_conditions = dg.AutomationConditionSensorDefinition(
    "automation_conditions",
    description="Materializes the assets whose automation condition holds.",
    target=dg.AssetSelection.all(),
    minimum_interval_seconds=300,
    default_status=dg.DefaultSensorStatus.RUNNING,
)
