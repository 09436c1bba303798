"""Decisions with their alternatives and assumptions, their reviews and their outcomes."""
