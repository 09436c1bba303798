import os
from datetime import date, time, timedelta

import pytest

from cos_assets.domains.calendar import CALENDAR
from fixtures.week.calendar import furnish
from resources.calendars.wording import deadline_words
from resources.config import load_config
from rules.records.base import Visibility
from rules.records.finding import Kind
from tests.support.calendars import Calendars, event
from tests.support.installation import NOW, WORK_DOMAIN
from tests.support.messages import OPERATOR

DENTIST = event("Dentist", "20260730T0900")
LATER = event("Dentist", "20260731T1400")
MOVED = "Dentist moved (was Thu 30 Jul 09:00): now 14:00–15:00"
CANCELLED = "Cancelled or removed: Dentist (09:00–10:00)"
CHOIR = event("Choir", "20260702T1900", "RRULE:FREQ=WEEKLY")
BY_WORK = f"ORGANIZER:mailto:dana@{WORK_DOMAIN}"


@pytest.fixture
def calendars(installation):
    return Calendars(installation)


def test_today_and_tomorrow_are_listed_by_the_operators_clock(calendars):
    flight = "BEGIN:VEVENT\nSUMMARY:Flight\nLOCATION:T2\nDTSTART:20260729T200000Z\nEND:VEVENT"
    calendars.write(
        flight, DENTIST, event("Fair", "20260730", "DTEND:20260801"), event("Plan", "20260730T1100", BY_WORK)
    )
    shown = {each.heading: each.lines for each in calendars.look().bulletins if each.first_day.day == 29}
    lines = (
        "All day: Fair, until Fri 31 Jul",
        "06:00 Flight (T2)",
        "09:00 Dentist",
        "1 work event, from 11:00",
    )
    assert shown == {"Tomorrow": lines}


def test_only_events_that_both_claim_the_time_clash(calendars):
    calendars.write(
        DENTIST,
        event("Straight after", "20260730T1000"),
        event("Holiday", "20260730"),
        event("Maybe", "20260730T0915", "TRANSP:TRANSPARENT"),
        event("No", "20260730T0915", f"ATTENDEE;PARTSTAT=DECLINED:mailto:{OPERATOR}"),
        event("Canceled: Tennis", "20260730T0915"),
        event("One", "20260731T0900", BY_WORK),
        event("Two", "20260731T0930", BY_WORK),
    )
    calendars.write(event("Dentist (Sam)", "20260730T0900"), source="family")
    assert calendars.titles() == []
    calendars.write(event("Vet", "20260730T0830"), source="family")
    assert calendars.titles(hours=1) == ["Clash: Vet (08:30–09:30) and Dentist (09:00–10:00)"]


def test_a_move_is_told_until_the_event_is_over_and_keeps_its_witness(calendars):
    calendars.write(DENTIST)
    first = calendars.look()
    calendars.write(LATER)
    second = calendars.look(days=1)
    assert first.findings == () and [each.title for each in second.findings] == [MOVED]
    assert second.witnesses[0].source_id == first.witnesses[0].source_id
    assert (second.witnesses[0].day, second.witnesses[0].starts) == (date(2026, 7, 31), time(14))
    assert (calendars.titles(days=2), calendars.titles(days=3)) == ([MOVED], [])


@pytest.mark.parametrize(
    ("after", "told"),
    [
        ([], [CANCELLED]),
        (
            [event("Dentist", "20260730T0900", "STATUS:CANCELLED")],
            [CANCELLED],
        ),
        ([event("Dentist", "20260731T1400", uid="rebooked")], [MOVED]),
        ([event("Dentist", "20260730T0900", uid="renewed")], []),
        ([event("Dr Wu", "20260730T0900", uid="Dentist")], []),
    ],
)
def test_a_change_is_told_for_what_it_is(calendars, after, told):
    calendars.write(DENTIST, event("Far off", "20261001T0900"))
    calendars.look()
    calendars.write(*after)
    assert calendars.titles(hours=1) == told


def test_a_series_that_moves_is_told_once_and_not_at_all_once_it_is_back(calendars):
    calendars.write(CHOIR)
    calendars.look()
    calendars.write(CHOIR.replace("T1900", "T2000"))
    assert calendars.titles(hours=1) == ["Choir moved (was Thu 30 Jul 19:00): now 20:00–21:00"]
    calendars.write(CHOIR)
    assert calendars.titles(hours=2) == []


def test_of_two_exports_the_later_is_right_and_numbered_events_stay_apart(calendars):
    calendars.write(LATER, event("Bins", "20260803", uid="1"), file="a.ics")
    calendars.write(DENTIST, event("Swim", "20260804", uid="1"), file="b.ics")
    os.utime(calendars.folder / "home" / "b.ics", (0, 0))
    assert [(each.text, each.day.day) for each in calendars.look().witnesses] == [
        ("Dentist", 31),
        ("Bins", 3),
        ("Swim", 4),
    ]


def test_a_calendar_that_lags_behind_a_move_does_not_undo_it(calendars):
    calendars.write(DENTIST, source="family")
    calendars.write(DENTIST)
    calendars.look()
    calendars.write(LATER)
    assert [each.day.day for each in calendars.look(hours=1).witnesses] == [31]


def test_an_emptied_calendar_does_not_flood_the_brief(calendars):
    calendars.write(*(event(f"Class {day}", f"2026080{day}T0900") for day in range(1, 9)))
    calendars.look()
    calendars.write()
    findings = calendars.look(hours=1).findings
    assert len(findings) == 5 and "3 more changes" in findings[-1].remarks[0]


@pytest.mark.parametrize("damage", [b"<html>", b"BEGIN:VCALENDAR\n", None])
def test_what_can_no_longer_be_read_is_kept_and_not_called_cancelled(calendars, damage):
    calendars.write(CHOIR)
    before = calendars.look().witnesses
    calendars.write(CHOIR.replace("WEEKLY", "FORTNIGHTLY"))
    if damage:
        (calendars.folder / "home" / "a.ics").write_bytes(damage)
    survey = calendars.look(hours=1)
    assert survey.findings == () and survey.witnesses == before
    assert calendars.reports["home"].problems + calendars.reports["home"].warnings
    assert calendars.look(days=20).witnesses and calendars.look(days=21).witnesses


def test_a_quiet_calendar_is_stored_about_monthly_and_always_covers_ninety_days(calendars):
    calendars.write(CHOIR)
    for days in range(0, 100, 7):
        survey = calendars.look(days)
        assert (survey.diary_through - survey.day).days == 90 and len(survey.witnesses) == 13
        assert survey.findings == ()
    assert len(calendars.stored) == 3 and len(calendars.unspent) == 1


def test_a_recurring_deadline_gives_its_next_day_only_and_cites_its_witness(calendars):
    calendars.write(event("Pay rent", "20260101", "RRULE:FREQ=MONTHLY"))
    survey = calendars.look()
    (rent,) = survey.findings
    assert (rent.kind, rent.due, rent.visibility) == (Kind.TASK, date(2026, 8, 1), Visibility.ACT)
    assert rent.source_citation.source_id == survey.witnesses[0].source_id
    (following,) = calendars.look(days=4).findings
    assert following.due == date(2026, 9, 1) and following.series != rent.series


def test_far_deadlines_and_open_tasks_are_found_and_past_events_are_not(calendars):
    calendars.write(
        event("Passport expires", "20310301"),
        event("Tax return due", "20260727"),
        event("Return library books", "20260727", kind="VTODO"),
        event("Done", "20260801", "STATUS:COMPLETED", kind="VTODO"),
        event("Visa expires", "20260730"),
    )
    found = {"Return library books": Kind.TASK, "Visa expires": Kind.LEGAL, "Passport expires": Kind.LEGAL}
    assert {each.title: each.kind for each in calendars.look().findings} == found
    assert "Visa expires" in calendars.titles(days=20)


def test_only_a_plain_deadline_is_one():
    plain = [
        "Pay rent",
        "💸 pay rego",
        "Reminder: renew licence",
        "Tax return due",
        "Miete zahlen",
        "Essay deadline",
    ]
    others = [
        "Pay day",
        "Baby due",
        "Closed due to rain",
        "Mum due back",
        "Deadline meeting",
        "Hunting lodge",
        "Duet",
    ]
    assert [title for title in plain + others if deadline_words().is_deadline(title)] == plain


def test_no_work_wording_link_or_passcode_is_stored(calendars, installation):
    installation.configure(work__terms=["Project Heron"])
    calendars.write(
        event("Layoffs", "20260730T0900", BY_WORK, "LOCATION:Boardroom"),
        event("Budget", "20260730T1100", f"ATTENDEE:mailto:lee@{WORK_DOMAIN}"),
        event("Sync", "20260730T1300", "DESCRIPTION:About Project Heron"),
        event(
            "Yoga Passcode: tulip",
            "20260731T0900",
            "LOCATION:https://zoom.example/j/1?pwd=abc",
            "DESCRIPTION:hush",
        ),
        event("Call", "20260801T0900", "LOCATION:Meeting ID: 812 3456 7890 meet.google.com/abc-defg-hij"),
    )
    survey, (stored,) = calendars.look(), calendars.stored
    kept = stored.model_dump_json() + survey.model_dump_json()
    secrets = [
        "Layoffs",
        "Boardroom",
        "Budget",
        "Sync",
        "Heron",
        "tulip",
        "zoom",
        "hush",
        " 7890",
        "defg",
        WORK_DOMAIN,
    ]
    assert "Yoga" in kept and [each for each in secrets if each in kept] == []


def test_the_guards_and_the_audit_catch_planted_faults(calendars, installation):
    installation.configure(work__terms=["Project Heron"])
    calendars.write(DENTIST)
    survey, (stored,), settings = calendars.look(), calendars.stored, load_config(installation.home).settings

    def titled(title):
        return type(stored).model_validate_json(stored.model_dump_json().replace("Dentist", title))

    assert not (CALENDAR.work_breach(stored, settings) or CALENDAR.secret_breach(stored))
    assert CALENDAR.work_breach(titled("Project Heron"), settings)
    assert CALENDAR.secret_breach(titled("https://meet.example/j/123"))
    assert CALENDAR.load_judge(settings, None)[0].audit(survey.model_copy(update={"witnesses": ()}), [stored])


def test_the_sample_week_reaches_the_brief_and_a_mended_clash_leaves_it(installation, tmp_path):
    furnish(installation.home, tmp_path, NOW.astimezone(load_config(installation.home).settings.zone))
    latest = installation.run()
    assert [(each["visibility"], each["title"][:12]) for each in latest["items"]] == [
        ("act", "Visa expires"),
        ("review", "Clash: Car s"),
    ]
    assert "TODAY\n18:30 Bouldering" in installation.brief() and latest["warnings"] == []
    assert installation.files_holding("Quarterly") == []
    path = tmp_path / "sam.ics"
    path.write_bytes(path.read_bytes().replace(b"T083000", b"T073000"))
    items = installation.run(NOW + timedelta(hours=1))["items"]
    assert [each["reasons"] for each in items] == [["calendar_deadline"], ["event_moved"]]
