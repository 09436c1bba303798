from datetime import UTC, datetime, time, timedelta
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.records.settings import Schedules, Settings
from rules.timetable import evaluation_slots, last_slot, next_slot, slots, stale_after

instant = datetime.fromisoformat
SYDNEY = Settings(timezone="Australia/Sydney")


def in_sydney(*times):
    return Settings(timezone="Australia/Sydney", schedules=Schedules(briefs=times))


def local(moments):
    return [f"{moment.astimezone(SYDNEY.zone):%d %H:%M%z}" for moment in moments]


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ("2026-10-03T12:00+10:00", ["03 17:30+1000", "03 21:30+1000", "04 05:00+1100"]),
        ("2026-04-04T12:00+11:00", ["04 17:30+1100", "04 21:30+1100", "05 05:00+1000"]),
    ],
)
def test_briefs_keep_their_local_times_when_the_clocks_change(after, expected):
    assert local(slots(SYDNEY, instant(after), instant(after) + timedelta(days=1))) == expected


@pytest.mark.parametrize(
    ("after", "expected"),
    [("2026-10-03T12:00+10:00", ["04 03:30+1100"]), ("2026-04-04T12:00+11:00", ["05 02:30+1100"])],
)
def test_a_time_that_is_skipped_or_repeated_comes_once(after, expected):
    assert local(slots(in_sydney("02:30"), instant(after), instant(after) + timedelta(days=1))) == expected


def test_a_time_is_read_as_people_write_it_or_refused_with_an_example():
    assert Schedules(briefs=["5:00", " 17:30 ", time(21, 30)]).briefs == ("05:00", "17:30", "21:30")
    with pytest.raises(ValueError, match='such as "17:30"'):
        Schedules(daily_evaluation="10pm")


def test_a_brief_goes_stale_a_grace_period_after_the_next_slot():
    assert stale_after(SYDNEY, instant("2026-07-29T17:30:04+10:00")) == instant("2026-07-29T22:30+10:00")


def test_evaluations_fall_daily_on_sundays_and_on_the_first_sunday():
    def due(period, days):
        start = instant("2026-10-31T00:00+11:00")
        return local(evaluation_slots(SYDNEY, period, start, start + timedelta(days=days)))

    assert due("daily", 2) == ["31 22:00+1100", "01 22:00+1100"]
    assert due("weekly", 10) == ["01 19:00+1100", "08 19:00+1100"]
    assert due("monthly", 40) == ["01 19:30+1100", "06 19:30+1100"]


@given(
    zone=st.sampled_from(["Australia/Lord_Howe", "America/Nuuk", "America/Santiago", "Europe/London", "UTC"]),
    times=st.lists(st.times().map(lambda clock: f"{clock:%H:%M}"), min_size=1, max_size=4),
    at=st.datetimes(datetime(2026, 1, 1), datetime(2028, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
)
def test_every_instant_lies_between_two_neighbouring_slots(zone, times, at):
    settings = Settings(timezone=zone, schedules=Schedules(briefs=times))
    before, after = last_slot(settings, at), next_slot(settings, at)
    assert before <= at < after
    assert (before, after) in pairwise(slots(settings, at - timedelta(days=5), at + timedelta(days=5)))
    assert after - before <= timedelta(hours=25)
