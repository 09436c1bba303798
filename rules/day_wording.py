"""The ways in which cos writes a day. Each names the month, so none can be read in two orders."""

from datetime import date


def spelt(day: date) -> str:
    """Such as "3 March 2027"."""
    return f"{day.day} {day:%B %Y}"


def day_text(day: date) -> str:
    """Such as "3 Mar 2027"."""
    return f"{day.day} {day:%b %Y}"


def day_and_month(day: date) -> str:
    """Such as "3 March"."""
    return f"{day.day} {day:%B}"


def with_weekday(day: date) -> str:
    """Such as "Wed 3 Mar"."""
    return f"{day:%a} {day.day} {day:%b}"
