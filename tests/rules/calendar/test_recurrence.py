from datetime import date, datetime, timedelta

from dateutil.rrule import rrulestr
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.calendar.recurrence import Rule

SHAPES = [
    *("DAILY", "DAILY;BYDAY=MO,FR", "DAILY;BYMONTH=1,7;BYHOUR=9,17", "WEEKLY", "WEEKLY;BYDAY=SU,TU,SA"),
    *("MONTHLY", "MONTHLY;BYDAY=2TU,-1FR", "MONTHLY;BYMONTHDAY=1,-2", "MONTHLY;BYDAY=MO,TU;BYSETPOS=2,-1"),
    *("MONTHLY;BYDAY=FR;BYMONTHDAY=13", "YEARLY", "YEARLY;BYMONTH=3,6", "YEARLY;BYDAY=20MO"),
    *("YEARLY;BYMONTH=11;BYDAY=4TH", "YEARLY;BYWEEKNO=1,20;BYDAY=MO", "YEARLY;BYYEARDAY=1,-100"),
    *("HOURLY;BYDAY=MO;BYMONTH=5;BYMINUTE=0,30", "MINUTELY;BYHOUR=9;BYYEARDAY=100"),
]


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(SHAPES),
    st.integers(1, 5),
    st.sampled_from(["MO", "SU"]),
    st.datetimes(datetime(2023, 1, 1), datetime(2025, 1, 1)),  # noqa: DTZ001
    st.integers(0, 800),
)
def test_a_rule_gives_what_dateutil_gives_when_left_to_itself(shape, interval, week_start, start, skipped):
    text, start = f"FREQ={shape};INTERVAL={interval};WKST={week_start}", start.replace(microsecond=0)
    first = start.date() + timedelta(days=skipped)
    last = first + timedelta(days=400)
    theirs = rrulestr(text, dtstart=start).between(start, start + timedelta(days=skipped + 402), inc=True)
    ours = Rule.of(dict(part.split("=") for part in text.split(";"))).times(start, first, last)
    assert list(ours) == [each for each in theirs if first <= each.date() <= last]


def test_weekdays_with_and_without_a_place_are_added_together():
    rule, start = Rule.of({"FREQ": "MONTHLY", "BYDAY": "MO,1FR"}), datetime.fromisoformat("2026-06-01")
    assert [each.day for each in rule.times(start, date(2026, 6, 1), date(2026, 6, 10))] == [1, 5, 8]
