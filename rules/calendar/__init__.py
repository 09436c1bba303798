"""Calendars: when events recur, and what the brief says of them."""
