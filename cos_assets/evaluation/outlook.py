"""The monthly view: which way things are going, and what still has no guard."""

from collections.abc import Iterator

from cos_assets.evaluation.inquiry import Inquiry, Risk
from resources.backups.records import last_backup
from rules.records.evaluation import Trend

_SERIES = {
    "briefs": "Briefs published",
    "missed": "Briefs missed",
    "warnings": "Warnings",
    "messages": "Messages stored",
    "open_items": "Open items",
    "run_seconds": "Seconds a run",
    "tokens": "Model tokens",
}


def trends(inquiry: Inquiry) -> Iterator[Trend]:
    import pandas as pd

    days = pd.DataFrame(inquiry.rows("days")).tail(inquiry.period.days)
    if days.empty:
        return
    table = days.set_index(days["day"].map(str))[list(_SERIES)].astype(float).round(2)
    # Counted back from today, so that only the oldest week can be short.
    weeks = table.groupby([-(age // 7) for age in reversed(range(len(table)))]).mean().round(2)
    for name, title in _SERIES.items():
        if name != "tokens" or table[name].any():
            yield Trend(
                title=title,
                days={str(day): None if pd.isna(value) else value for day, value in table[name].items()},
                weekly=tuple(None if pd.isna(mean) else mean for mean in weeks[name]),
            )


def risks(inquiry: Inquiry) -> Iterator[Risk]:
    settings = inquiry.settings
    if not settings.phone.drop:
        yield Risk("Nothing proves that a brief reaches your phone. phone.drop lets it send receipts.")
    if not settings.phone.calendar_feed:
        yield Risk(
            "If this machine and the phone's script both stop, nothing alarms. phone.calendar_feed would."
        )
    if not (settings.backups.folder or last_backup(inquiry.home)):
        yield Risk(
            "There is no backup, so losing this disk loses your corrections. backups.folder schedules one."
        )
    if any(source.kind == "imap" for source in settings.sources.values()):
        yield Risk("cos only reads, but whoever stole an app password could change that mailbox.")
    yield Risk(
        "Rules can miss a wording that they have never met. The unflagged sample is the check on that."
    )
