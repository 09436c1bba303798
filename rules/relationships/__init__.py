"""Yearly dates and promises. Nothing here reads a mood or scores a relationship."""
