import pytest

from export.phone.tokens import Token, token_of
from tests.support.phones import Android
from tests.support.served_home import HOSTILE, NOON, hours, item


@pytest.fixture
def phone(served, tmp_path):
    return Android(tmp_path, served.home)


def test_the_job_survives_a_reboot_a_flat_battery_and_no_network(served, phone):
    served.publish()
    assert len(phone.check(NOON, "install")) == 1
    command, *arguments = phone.calls[0]
    options = dict(zip(arguments[::2], arguments[1::2], strict=True))
    assert (command, options["--script"]) == ("termux-job-scheduler", str(phone.script))
    assert [options[name] for name in ("--persisted", "--battery-not-low", "--network")] == [
        "true",
        "false",
        "none",
    ]


def test_a_tap_opens_the_page_and_runs_nothing_from_mail(served, phone, tmp_path):
    served.publish(items=[item(title=HOSTILE)])
    phone.check(NOON)
    phone.run(["sh", "-c", phone.action], NOON)
    address = f"http://cos:{token_of(served.home, Token.READ)}@127.0.0.1:{served.port}/"
    assert phone.calls == [["termux-open-url", address]]
    assert not list(tmp_path.rglob("pwned"))


def test_a_notification_that_failed_is_tried_again(served, phone):
    served.publish(items=[item()])
    (phone.folder / "termux-is-broken").touch()
    assert phone.check(NOON) == []
    (phone.folder / "termux-is-broken").unlink()
    assert [shown.sound for shown in phone.check(hours(1))] == [True]
