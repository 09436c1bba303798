"""What the slow domains share: a snapshot of the data home, and the way that each surveys it."""
