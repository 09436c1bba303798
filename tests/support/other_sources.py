"""Memos, statements and a calendar for an `Installation`. Each source is added with its first file."""

import itertools
from zoneinfo import ZoneInfo

_ZONE = "Australia/Sydney"


class OtherSources:
    def __init__(self, installation):
        self._installation, self._serial = installation, itertools.count()

    def folder(self, kind):
        folder = self._installation.mailbox.parent / kind
        if not folder.exists():
            folder.mkdir()
            assert self._installation.cos("source", "add", kind, f"my-{kind}", folder).exit_code == 0
        return folder

    def memo(self, text, at):
        (self.folder("voice") / f"{at.astimezone(ZoneInfo(_ZONE)):%Y-%m-%d %H.%M}.txt").write_text(text)

    def statement(self, *lines):
        """Each line is a date, a description and an amount."""
        rows = ["Date,Description,Amount,Currency", *(",".join((*line, "AUD")) for line in lines)]
        (self.folder("statements") / f"{next(self._serial)}.csv").write_text("\n".join(rows) + "\n")

    def events(self, *events):
        """The whole calendar. Each event is a title, and a local date or time as iCalendar writes it."""
        lines = ["BEGIN:VCALENDAR", "VERSION:2.0"]
        for title, start in events:
            form = f"TZID={_ZONE}" if "T" in start else "VALUE=DATE"
            lines += [
                "BEGIN:VEVENT",
                f"UID:{title}",
                f"SUMMARY:{title}",
                f"DTSTART;{form}:{start}",
                "END:VEVENT",
            ]
        (self.folder("calendar") / "all.ics").write_text("\r\n".join([*lines, "END:VCALENDAR", ""]))
