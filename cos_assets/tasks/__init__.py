"""Running the operator's tasks, outside the run lock. Only `job` imports Dagster."""
