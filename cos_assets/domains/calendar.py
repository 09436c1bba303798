"""The operator's calendars."""

from cos_assets.domains.declaration import Domain
from resources.calendars.wording import deadline_words
from rules.cadence import Every
from rules.calendar import snapshot
from rules.calendar.keeping import secret_breach, work_breach
from rules.calendar.surveyor import CalendarSurveyor

CALENDAR = Domain(
    name=snapshot.CALENDAR,
    label="Calendar",
    envelope=snapshot.CalendarEnvelope,
    readers={snapshot.CALENDAR: "resources.calendars.reader:CalendarReader"},
    load_judge=lambda settings, _pack: (CalendarSurveyor(settings, deadline_words()), ()),
    work_breach=work_breach,
    secret_breach=secret_breach,
    max_source_age=Every.DAY.longest_gap,
    unchanged="Calendar: no new clash, move or deadline.",
    blast_radius="Reads or fetches the configured calendars, and writes only inside the data home.",
    cadence=Every.DAY,
)
