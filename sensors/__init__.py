"""Noticing when things did not run."""
