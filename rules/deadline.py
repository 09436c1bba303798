"""How long a run may take."""

from rules.plain_text import counted
from rules.records.base import Notice
from rules.records.settings import Settings

_SLACK_SECONDS = 15


def kill_after(settings: Settings) -> int:
    """Seconds. A run that is out of time still gets the publisher's share, to say so in a brief."""
    return settings.limits.run_seconds + settings.limits.verifier_seconds + _SLACK_SECONDS


def overrun_notice(settings: Settings) -> Notice:
    text = (
        f"The run passed its limit of {counted(settings.limits.run_seconds, 'second')} (limits.run_seconds), "
        "and was ended."
    )
    return Notice(code="run_timed_out", text=text)
