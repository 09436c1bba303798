from datetime import date
from decimal import Decimal

import pytest
from icalendar import Calendar

from export.phone.tokens import Token, token_of
from tests.support.served_home import NOON, hours, item, request


@pytest.fixture
def feed(served):
    served.configure(calendar_feed=True)
    path = f"/calendar.ics?token={token_of(served.home, Token.FEED)}"
    return lambda: Calendar.from_ical(request(served.port, "GET", path).body).events


def test_the_feed_is_off_until_asked_for_and_then_needs_its_own_token(served):
    def status(token):
        return request(served.port, "GET", f"/calendar.ics?token={token}").status

    read, feed, drop = (token_of(served.home, token) for token in Token)
    assert status(feed) == 404
    served.configure(calendar_feed=True)
    assert [status(token) for token in (feed, read, drop, "")] == [200, 401, 401, 401]
    assert served.get("/calendar.ics", **served.bearer(Token.FEED)).status == 200


def test_every_dated_item_is_an_all_day_event(served, feed):
    served.publish(
        items=[item(due=date(2026, 1, 31), amount=Decimal("84.20"), currency="AUD"), item("undated")],
        upcoming=[item("visa", title="Visa", due_candidates=[date(2026, 8, 4), date(2026, 4, 8)])],
    )
    assert [(event.start, event["summary"]) for event in feed()[1:]] == [
        (date(2026, 1, 31), "Example Energy: payment failed, 84.20 AUD, due 31 Jan 2026"),
        (date(2026, 4, 8), "Visa, due 4 Aug 2026 or 8 Apr 2026"),
    ]


def test_mail_cannot_add_a_line_to_the_feed(served, feed):
    title = "Bill;a,b\r\nEND:VEVENT\r\nBEGIN:VEVENT\r\nURL:https://example.org"
    served.publish(items=[item(title=title, due=date(2026, 1, 31), remarks=[title])])
    _, event = feed()
    assert event["summary"].startswith("Bill;a,b END:VEVENT") and "url" not in event


def test_only_reading_mail_puts_off_the_stopped_event(served, feed):
    served.publish()
    (first,) = feed()
    assert (first["summary"], first.start) == ("Your brief has stopped", hours(26))
    assert [alarm.trigger for alarm in first.alarms.times] == [hours(26)]
    assert "rrule" not in first
    served.publish(hours(5), covered_through=NOON)
    assert feed()[0].start == hours(26)
    served.publish(hours(9))
    (moved,) = feed()
    assert (moved.start, moved["uid"]) == (hours(35), first["uid"])
    assert moved["sequence"] > first["sequence"]


def test_once_its_time_has_come_the_stopped_event_repeats_daily(served, feed):
    served.publish()
    served.now = hours(26 + 24 * 10)
    assert dict(feed()[0]["rrule"]) == {"FREQ": ["DAILY"], "COUNT": [13]}


def test_with_no_mail_ever_read_it_rings_each_morning(served, feed):
    assert feed()[0].start == hours(-3)
    served.publish(covered_through=None)
    assert feed()[0].start == hours(-3) and "rrule" in feed()[0]


def test_a_damaged_brief_leaves_the_calendar_its_last_copy(served, feed):
    served.publish()
    served.home.latest().write_text("{")
    assert served.get("/calendar.ics").status == 503
