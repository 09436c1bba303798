"""Building the personal model, apart from any brief. Only `assets` imports Dagster."""
