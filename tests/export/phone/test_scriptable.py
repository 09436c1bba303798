import hashlib
import json
import random
import subprocess
from importlib.resources import files

import pytest

from rules.records.publication import BriefSection, Entry, Link
from tests.support.phones import Iphone
from tests.support.served_home import NOON, hours, item


@pytest.fixture
def phone(served, tmp_path):
    return Iphone(tmp_path, served.home)


def test_the_bundled_hash_agrees_with_hashlib_at_every_padding_length(phone):
    samples = [random.Random(size).randbytes(size) for size in (*range(130), 100_000)]
    program = files("export.phone").joinpath("sha256.js").read_text()
    program += "console.log(JSON.parse(require('fs').readFileSync(0)).map(sha256).join(' '))"
    given = json.dumps([list(sample) for sample in samples])
    printed = subprocess.check_output(["node", "-e", program], input=given, text=True)
    assert printed.split() == [hashlib.sha256(sample).hexdigest() for sample in samples]


def test_each_brief_moves_the_waiting_alarm_on(served, phone):
    for hour in (0, 3):
        served.publish(hours(hour))
        phone.check(hours(hour))
    assert [at for at, _ in phone.sleep_until(hours(12))] == [hours(9)]


def test_an_outage_of_months_never_runs_out_of_alarms(served, phone):
    served.publish()
    phone.check(NOON)
    phone.check(hours(24 * 100))
    assert [at for at, _ in phone.sleep_until(hours(24 * 102))] == [hours(24 * 100 + 6), hours(24 * 101 + 6)]


def test_the_widget_shows_the_brief_and_then_the_alarm(served, phone):
    served.publish(items=[item(), item("b2", "review", "Dentist: appointment")])
    phone.check(NOON, "widget")
    assert phone.did["widget"] == [
        "1 to act on, 1 to review",
        "Example Energy: payment failed",
        "Dentist: appointment",
        "Wed Jan 14, 12:00",
    ]
    phone.check(hours(7), "widget")
    assert phone.did["widget"][0] == "Personal brief unavailable"


def test_a_tap_opens_the_page_or_with_no_server_the_last_text(served, phone):
    entry = Entry(text="Pay the bill", links=[Link(label="Done", url="mailto:me@example.org?subject=done")])
    served.publish(items=[item()], sections=[BriefSection(heading="Act", entries=[entry])])
    phone.check(NOON, "app")
    assert "Pay the bill" in phone.did["shown"]
    assert phone.did["opened"] == [entry.links[0].url]
    served.stop()
    phone.check(hours(1), "app")
    assert phone.did["shown"] == "Brief p1\nExample Energy: payment failed\n"
