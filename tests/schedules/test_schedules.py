from datetime import UTC, datetime, timedelta
from itertools import takewhile

import dagster as dg
import pytest
from dagster._utils.schedules import schedule_execution_time_iterator

from resources.config import load_config
from rules.timetable import slots
from tests.support.installation import NOW
from tests.support.ticks import Ticks

instant = datetime.fromisoformat
CLOCK_CHANGES = [instant("2026-04-04T12:00+11:00"), instant("2026-10-03T12:00+10:00")]


def fired(ticks, name, start, days):
    """The instants, by Dagster's own reading of the cron string, at which the schedule asks for a run."""
    schedule = ticks.schedules[name]
    moments = schedule_execution_time_iterator(
        start.timestamp(), schedule.cron_schedule, schedule.execution_timezone
    )
    in_utc = (moment.astimezone(UTC) for moment in moments)
    return [
        at for at in takewhile(lambda at: at < start + timedelta(days), in_utc) if ticks.schedule(name, at)
    ]


def test_schedules_follow_the_config_in_the_operators_zone_and_run_by_default(installation):
    installation.configure(
        schedules__briefs=["06:15", "18:00", "06:15"], schedules__weekly_evaluation="08:05"
    )
    ticks = Ticks(installation.home)
    assert {name: schedule.cron_schedule for name, schedule in ticks.schedules.items()} == {
        "brief_0615": "15 6 * * *",
        "brief_1800": "0 18 * * *",
        "daily_evaluation": "0 22 * * *",
        "weekly_evaluation": "5 8 * * 0",
        "monthly_evaluation": "30 19 * * 0",
    }
    assert {each.execution_timezone for each in ticks.schedules.values()} == {"Australia/Sydney"}
    assert {each.default_status for each in ticks.schedules.values()} == {dg.DefaultScheduleStatus.RUNNING}
    assert {each.default_status for each in ticks.sensors.values()} == {dg.DefaultSensorStatus.RUNNING}


def test_a_morning_tick_asks_for_the_local_days_partition(installation):
    (request,) = Ticks(installation.home).schedule("brief_0500", instant("2026-07-30T05:00+10:00"))
    assert request.partition_key == "2026-07-30"
    assert request.tags["cos/scheduled_for"] == "2026-07-29T19:00:00+00:00"


@pytest.mark.parametrize("start", CLOCK_CHANGES)
def test_the_schedules_fire_at_the_timetables_instants_when_the_clocks_change(installation, start):
    ticks, settings = Ticks(installation.home), load_config(installation.home).settings
    moments = [
        at for name in ("brief_0500", "brief_1730", "brief_2130") for at in fired(ticks, name, start, 2)
    ]
    assert sorted(moments) == list(slots(settings, start, start + timedelta(2)))
    assert len(moments) == 6


@pytest.mark.parametrize("start", CLOCK_CHANGES)
def test_a_time_that_the_clocks_skip_or_repeat_gets_exactly_one_brief(installation, start):
    installation.configure(schedules__briefs=["02:30"])
    installation.run(start)
    ticks = Ticks(installation.home)
    runs = []
    for minutes in range(13 * 60, 18 * 60, 5):
        now = (start + timedelta(minutes=minutes)).astimezone(UTC)
        by_schedule = fired(ticks, "brief_0230", now, 1 / 1440)
        if by_schedule or ticks.sensor("missed_runs", now):
            runs.append(installation.run(now, trigger="schedule"))
    assert [run["warnings"] for run in runs] == [[]]


def test_a_tick_for_a_slot_that_is_served_or_long_past_starts_nothing(installation):
    ticks = Ticks(installation.home)
    assert not ticks.schedule("brief_1730", NOW, now=NOW + timedelta(hours=1))
    assert ticks.schedule("brief_1730", NOW)
    installation.run(NOW)
    assert not ticks.schedule("brief_1730", NOW)


def test_the_monthly_evaluation_fires_on_first_sundays_only(installation):
    installation.run(NOW)
    ticks = Ticks(installation.home)
    assert len(fired(ticks, "weekly_evaluation", NOW, 42)) == 6
    assert fired(ticks, "monthly_evaluation", NOW, 42) == [
        instant("2026-08-02T19:30+10:00"),
        instant("2026-09-06T19:30+10:00"),
    ]
