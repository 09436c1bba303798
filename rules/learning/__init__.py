"""Saved material and the next practical step. Nothing here counts a streak."""
