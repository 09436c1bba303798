"""Turning a message, wherever it was read, into an envelope."""
