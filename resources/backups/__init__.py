"""Backing the data home up, restoring it, and testing that a restore would work."""
