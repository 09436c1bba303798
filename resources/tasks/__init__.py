"""Running the operator's scripts, and keeping what tasks found."""
