"""When the operator's tasks are due, and what their results mean."""
