"""Calendars written in few words."""

import json
from datetime import timedelta

from cos_assets.domains.calendar import CALENDAR
from resources.calendars.reader import CalendarReader
from resources.config import load_config
from resources.sources import Assignment
from tests.support.installation import NOW


def event(title, start, *more, uid=None, kind="VEVENT"):
    """`start` is a day such as 20260730, or a time in Sydney such as 20260730T0900, which lasts an hour."""
    name = "DUE" if kind == "VTODO" else "DTSTART"
    when = (
        [f"{name};TZID=Australia/Sydney:{start}00", "DURATION:PT1H"] if "T" in start else [f"{name}:{start}"]
    )
    return "\r\n".join(
        [f"BEGIN:{kind}", f"UID:{uid or title}", f"SUMMARY:{title}", *more, *when, f"END:{kind}"]
    )


def calendar(*events):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *events, "END:VCALENDAR", ""]).encode()


def read(installation, data, first="2026-01-01", last="2026-12-31", *options):
    """`cos read calendar`, with its JSON as `found`."""
    path = installation.mailbox.parent / "read.ics"
    path.write_bytes(data)
    done = installation.cos("read", "calendar", path, "--from", first, "--to", last, "--json", *options)
    done.found = json.loads(done.stdout or "{}")
    done.starts = [each["start"] for each in done.found.get("occurrences", ())]
    return done


class Calendars:
    """Calendar files, collected and surveyed as the stages would, with the snapshots kept in a list."""

    def __init__(self, installation, fetcher=None):
        self.installation, self.fetcher = installation, fetcher
        self.folder = installation.mailbox.parent / "calendars"
        self.stored, self.unspent, self.cursors, self.reports = [], [], {}, {}

    def write(self, *events, source="home", file="a.ics"):
        if not (self.folder / source).exists():
            (self.folder / source).mkdir(parents=True)
            self.installation.cos("source", "add", "calendar", source, self.folder / source)
        (self.folder / source / file).write_bytes(calendar(*events))

    def store(self, envelope, *_):
        self.stored.append(envelope)
        self.unspent.append(envelope)

    def look(self, days=0, hours=0):
        """The survey of so long after Wednesday 29 July 2026, 17:30 in Sydney."""
        home, at = self.installation.home, NOW + timedelta(days=days, hours=hours)
        settings = load_config(home).settings
        for name, source in CALENDAR.sources(settings).items():
            reader = CalendarReader(Assignment(name, source, settings, home, str(at), at), self.fetcher)
            self.reports[name], position = reader.collect(self.cursors.get(name), self)
            self.cursors[name] = position or self.cursors.get(name)
        surveyor, _ = CALENDAR.load_judge(settings, None)
        survey = surveyor.survey(self.unspent, at.astimezone(settings.zone).date())
        assert surveyor.audit(survey, self.unspent) == []
        self.unspent = [each for each in self.unspent if each.source_id not in survey.spent]
        return survey

    def titles(self, days=0, hours=0):
        return [finding.title for finding in self.look(days, hours).findings]
