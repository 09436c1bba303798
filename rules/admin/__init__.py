"""Deadlines that come round again, and the one list of all that lies ahead."""
