"""The Dagster graph, the child processes that do its work, and the command line."""
