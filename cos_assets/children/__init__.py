"""Entry points of the processes that read mail text. None of them imports Dagster."""
