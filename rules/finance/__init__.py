"""Bank lines, and what they show together."""
