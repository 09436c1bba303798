"""One contract for both clients, against the real endpoints."""

from datetime import date

import pytest
from starlette.responses import HTMLResponse

from export.phone.tokens import Token, token_of
from resources.drop import FetchReceipt, absorb_drops
from resources.ledger import Ledger
from rules.records.base import Notice
from tests.support.phones import Android, Iphone
from tests.support.served_home import HOSTILE, NOON, hours, item

SOUND, SILENT, ALARM, SILENT_ALARM = "sound", "silent", "alarm", "silent alarm"


@pytest.fixture(params=[Iphone, Android])
def pair(request, served, tmp_path):
    return lambda: request.param(tmp_path, served.home)


@pytest.fixture
def phone(pair):
    return pair()


def heard(phone, at):
    kinds = {(False, True): SOUND, (False, False): SILENT, (True, True): ALARM, (True, False): SILENT_ALARM}
    return [kinds[shown.is_alarm, shown.sound] for shown in phone.check(at)]


def after_brief(served, phone, hour, **fields):
    served.publish(hours(hour), **{"stale_after": hours(500)} | fields)
    return heard(phone, hours(hour))


def test_a_new_brief_is_shown_once_with_its_counts_and_its_headline_as_text(served, phone, tmp_path):
    served.publish(items=[item(title=HOSTILE), item("b2", "review")], warnings=[Notice(code="a", text="A")])
    (shown,) = phone.check(NOON)
    assert (shown.title, shown.body) == ("1 to act on, 1 to review, 1 warning", HOSTILE)
    assert phone.check(hours(1)) == []
    assert not list(tmp_path.rglob("pwned"))


def test_only_a_new_or_risen_item_sounds(served, phone):
    assert after_brief(served, phone, 0, items=[item(visibility="review")]) == [SOUND]
    assert after_brief(served, phone, 1, items=[item(visibility="review")]) == [SILENT]
    assert after_brief(served, phone, 2, items=[item(visibility="act")]) == [SOUND]
    assert after_brief(served, phone, 3, items=[item(visibility="review")]) == [SILENT]
    assert after_brief(served, phone, 4) == [SILENT]
    assert after_brief(served, phone, 5, items=[item(visibility="review")]) == [SOUND]


def test_only_a_new_warning_sounds(served, phone):
    first, reworded, second = (Notice(code="mail_down", text=text) for text in ("A, 1 h", "A, 2 h", "B"))
    assert after_brief(served, phone, 0, warnings=[first]) == [SOUND]
    assert after_brief(served, phone, 1, warnings=[reworded]) == [SILENT]
    assert after_brief(served, phone, 2, warnings=[reworded, second]) == [SOUND]


def test_an_item_due_within_a_day_sounds_once_a_day_and_an_overdue_one_does_not_nag(served, phone):
    saturday = [item(due=date(2026, 1, 17))]
    by_hour = {hour: after_brief(served, phone, hour, items=saturday) for hour in (0, 24, 48, 50, 72, 96)}
    assert by_hour == {0: [SOUND], 24: [SILENT], 48: [SOUND], 50: [SILENT], 72: [SOUND], 96: [SILENT]}


def test_an_ambiguous_date_sounds_for_its_earlier_reading(served, phone):
    unsure = [item(due_candidates=[date(2026, 1, 16), date(2026, 4, 1)])]
    assert [after_brief(served, phone, hour, items=unsure) for hour in (0, 24)] == [[SOUND], [SOUND]]


def test_news_in_quiet_hours_arrives_silently_and_sounds_when_they_end(served, phone):
    assert after_brief(served, phone, 17, items=[item()]) == [SILENT]
    assert [heard(phone, hours(hour)) for hour in (18.9, 19, 20)] == [[], [SOUND], []]


@pytest.mark.parametrize(
    ("settings", "items", "expected"),
    [
        ({"sound": "always"}, [], SOUND),
        ({"sound": "never"}, [item()], SILENT),
        ({"quiet_hours": "11:00-13:00"}, [item()], SILENT),
        ({"quiet_hours": "off"}, [item()], SOUND),
    ],
)
def test_the_sound_settings_reach_the_client(served, pair, settings, items, expected):
    served.configure(**settings)
    assert after_brief(served, pair(), 0, items=items) == [expected]


def test_a_replayed_brief_is_not_news_and_does_not_put_off_the_alarm(served, phone):
    replayed = served.publish(hours(1), items=[item()], stale_after=hours(500))
    assert heard(phone, hours(1)) == [SOUND]
    served.publish(NOON)  # later in sequence, though the server's clock stepped back
    assert heard(phone, hours(2)) == [SILENT]
    served.point_at(replayed)
    assert [heard(phone, hours(hour)) for hour in (3, 6)] == [[], [ALARM]]


def test_a_server_restored_from_a_backup_is_still_heard(served, phone):
    after_brief(served, phone, 0, sequence=90)
    assert after_brief(served, phone, 1, sequence=40, items=[item()]) == [SOUND]


DAMAGE = {
    "altered text": lambda served, latest: (served.home.export / latest.brief.path).write_text("All fine"),
    "missing text": lambda served, latest: (served.home.export / latest.brief.path).unlink(),
    "torn pointer": lambda served, latest: served.home.latest().write_text(latest.model_dump_json()[:90]),
    "empty pointer": lambda served, latest: served.home.latest().write_text(""),
    "hollow pointer": lambda served, latest: served.home.latest().write_text("{}"),
    "another id": lambda served, latest: served.point_at(latest.model_copy(update={"publication_id": "p9"})),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_corrupt_brief_raises_the_alarm_and_is_not_announced(served, phone, damage):
    DAMAGE[damage](served, served.publish(items=[item()]))
    (shown,) = phone.check(NOON)
    assert shown.is_alarm and shown.sound and "damaged" in shown.body


def test_a_good_brief_clears_the_alarm_and_the_next_fault_raises_it_again(served, phone):
    DAMAGE["altered text"](served, served.publish())
    assert heard(phone, NOON) == [ALARM]
    assert after_brief(served, phone, 1) == [SILENT]
    assert list(phone.tray) == ["cos-brief"]
    DAMAGE["altered text"](served, served.publish(hours(2)))
    assert heard(phone, hours(2)) == [ALARM]


def test_a_brief_from_the_future_cannot_disarm_the_alarm(served, phone):
    served.publish(hours(24 * 365))
    (shown,) = phone.check(NOON)
    assert shown.is_alarm and "future" in shown.body


def test_a_login_page_in_the_servers_place_is_no_alarm(served, phone):
    async def login_page(request):
        return HTMLResponse("<h1>Guest Wi-Fi</h1>")

    after_brief(served, phone, 0)
    served.endpoints[served.port] = login_page
    assert heard(phone, hours(1)) == []


def test_a_phone_that_never_had_a_brief_says_why(served, phone):
    served.publish()
    token_of(served.home, Token.READ, renew=True)
    (shown,) = phone.check(NOON)
    assert shown.is_alarm and "token" in shown.body


def test_briefs_that_read_no_mail_raise_the_alarm_after_26_hours_and_then_daily(served, phone):
    by_hour = {
        hour: sorted(after_brief(served, phone, hour, covered_through=NOON)) for hour in (25.9, 26, 30, 50)
    }
    assert by_hour == {25.9: [SILENT], 26: [ALARM, SILENT], 30: [SILENT], 50: [ALARM, SILENT]}
    assert any("not been read since Wed" in shown.body for shown in phone.tray.values())


def test_mail_that_was_never_read_raises_the_alarm_at_once_and_then_daily(served, phone):
    by_hour = [sorted(after_brief(served, phone, hour, covered_through=None)) for hour in (0, 5, 24)]
    assert by_hour == [[ALARM, SILENT], [SILENT], [ALARM, SILENT]]


def test_an_alarm_in_quiet_hours_shows_at_once_and_sounds_when_they_end(served, phone):
    after_brief(served, phone, 9, stale_after=hours(18))
    assert [heard(phone, hours(hour)) for hour in (18, 18.5, 19)] == [[SILENT_ALARM], [], [ALARM]]


def test_a_phone_that_lost_its_memory_starts_again(served, phone):
    after_brief(served, phone, 0, items=[item()])
    phone.spoil_memory()
    assert heard(phone, hours(1)) == [SOUND]


def test_one_receipt_is_posted_for_a_brief_even_if_the_first_try_fails(served, pair):
    served.configure(drop=True)
    phone = pair()
    publication = served.publish()
    folder = served.home.drop("receipts")
    folder.parent.mkdir(parents=True)
    folder.write_text("a file where the folder should be")
    assert heard(phone, NOON) == [SILENT]
    folder.unlink()
    for hour in (1, 2):
        served.now = hours(hour)
        phone.check(served.now)
    assert len(list(folder.iterdir())) == 1
    assert absorb_drops(served.home, hours(3)) == ()
    (receipt,) = Ledger(served.home.fetch_receipts, FetchReceipt)
    assert (receipt.publication_id, receipt.client, receipt.at) == (
        publication.publication_id,
        phone.name,
        hours(1),
    )


def test_no_receipt_is_posted_while_the_drop_is_off(served, phone):
    assert after_brief(served, phone, 0) == [SILENT]
    assert not served.home.drop("receipts").exists()
