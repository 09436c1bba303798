from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.records.settings import Phone, Settings, TaskSettings
from rules.tasks.due import due_slot, is_quiet
from rules.tasks.records import TaskState
from rules.tasks.timing import Cron, interval

SYDNEY = ZoneInfo("Australia/Sydney")
at = datetime.fromisoformat


@pytest.mark.parametrize(
    ("cron", "after", "expected"),
    [
        ("*/15 * * * *", "2026-07-29T10:00+10:00", "2026-07-29T10:15+10:00"),
        ("5/20 9-17 * * *", "2026-07-29T17:45+10:00", "2026-07-30T09:05+10:00"),
        ("30 7 * * MON-fri", "2026-07-31T08:00+10:00", "2026-08-03T07:30+10:00"),
        ("0 9 * * 7", "2026-07-29T00:00+10:00", "2026-08-02T09:00+10:00"),
        ("0 9 * * sat-sun", "2026-08-01T09:00+10:00", "2026-08-02T09:00+10:00"),
        ("0 9 13 * fri", "2026-08-08T00:00+10:00", "2026-08-13T09:00+10:00"),
        ("0 0 31 * *", "2026-08-31T00:00+10:00", "2026-10-31T00:00+11:00"),
        ("0 0 29 feb *", "2026-07-29T00:00+10:00", "2028-02-29T00:00+11:00"),
        ("@daily", "2026-07-29T10:00+10:00", "2026-07-30T00:00+10:00"),
        ("30 2 * * *", "2026-10-04T01:00+10:00", "2026-10-04T03:30+11:00"),
        ("30 2 * * *", "2026-04-05T02:30+11:00", "2026-04-06T02:30+10:00"),
        ("30 * * * *", "2026-04-05T02:30+11:00", "2026-04-05T02:30+10:00"),
    ],
)
def test_cron_fires_in_the_operators_zone(cron, after, expected):
    assert Cron.parse(cron).next(at(after), SYDNEY) == at(expected)


@pytest.mark.parametrize(
    "text",
    ["", "* * * *", "* * * * * *", "60 * * * *", "*/0 * * * *", "5-1 * * * *", "0 0 30 2 *", "٣ * * * *"],
)
def test_bad_cron_is_refused_in_our_own_words(text):
    with pytest.raises(ValueError, match=r"five fields|its |never run"):
        Cron.parse(text)


@given(
    st.tuples(*(st.sampled_from(each) for each in (["0", "7,40"], ["*", "2", "*/5"], ["*", "1", "31"]))),
    st.sampled_from(["*", "0", "1-5"]),
    st.datetimes(at("2026-01-01"), at("2027-01-01"), timezones=st.just(UTC)),
)
def test_no_slot_lies_between_the_last_and_the_next(fields, weekdays, now):
    cron = Cron.parse(f"{' '.join(fields)} * {weekdays}")
    last, following = cron.last(now, SYDNEY), cron.next(now, SYDNEY)
    assert last <= now < following == cron.next(last, SYDNEY)


def test_intervals_are_read_as_people_type_them():
    minutes = [interval(text) / timedelta(minutes=1) for text in ("15m", " 1H30m", "2 days", "1 hr", "120s")]
    assert minutes == [15, 90, 2880, 60, 2]
    for text in ("", "15", "30s", "0m", "-1h", "1.5h", "1 month", "9999999w"):
        with pytest.raises(ValueError, match="an interval"):
            interval(text)


def test_an_interval_does_not_drift_and_a_clock_put_back_does_not_stop_it():
    task, since = TaskSettings(kind="digest", every="1h"), at("2026-07-29T00:10Z")
    late = TaskState(since=since, ran_at=at("2026-07-29T01:14Z"))
    assert due_slot(task, late, Settings(), at("2026-07-29T02:09Z")) is None
    assert due_slot(task, late, Settings(), at("2026-07-29T02:10Z")) == at("2026-07-29T02:10Z")
    assert due_slot(task, late, Settings(), at("2025-07-29T02:10Z"))


@pytest.mark.parametrize(("span", "quiet"), [("22:00-07:00", [0, 22]), ("07:00-22:00", [7, 12]), ("off", [])])
def test_quiet_hours_may_cross_midnight(span, quiet):
    settings = Settings(phone=Phone(quiet_hours=span))
    assert [h for h in (0, 7, 12, 22) if is_quiet(settings, at(f"2026-07-29T{h:02}:00Z"))] == quiet
