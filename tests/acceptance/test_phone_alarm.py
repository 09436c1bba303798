"""The phone warns when the brief is stale, whether or not the server can still speak."""

import pytest

from tests.support.phones import Android, Iphone
from tests.support.served_home import NOON, hours, item, served

__all__ = ["served"]


@pytest.mark.parametrize("server", ["stopped publishing", "dead"])
@pytest.mark.parametrize("device", [Iphone, Android])
def test_the_phone_warns_once_the_brief_is_stale_and_then_daily(served, tmp_path, device, server):
    phone = device(tmp_path, served.home)
    served.publish(items=[item()], stale_after=hours(6))
    assert [shown.is_alarm for shown in phone.check(NOON)] == [False]
    if server == "dead":
        served.stop()

    assert phone.check(hours(5.9)) == []
    (alarm,) = phone.check(hours(6))
    assert alarm.is_alarm and alarm.sound
    assert "No new brief" in alarm.body and "12:00" in alarm.body
    assert ("can't be reached" in alarm.body) == (server == "dead")
    assert phone.check(hours(29.9)) == []
    assert [(shown.is_alarm, shown.sound) for shown in phone.check(hours(30))] == [(True, True)]


def test_an_iphone_warns_for_a_month_even_if_the_script_never_runs_again(served, tmp_path):
    phone = Iphone(tmp_path, served.home)
    served.publish(stale_after=hours(6))
    phone.check(NOON)
    rings = phone.sleep_until(hours(24 * 60))
    assert [at for at, _ in rings] == [hours(6 + 24 * day) for day in range(30)]
    assert all(shown.is_alarm and shown.sound for _, shown in rings)
