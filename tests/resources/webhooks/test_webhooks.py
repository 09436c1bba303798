import base64
import hmac
import json
from datetime import timedelta
from unittest import mock

import pytest

from resources.webhooks.reader import WebhookReader
from resources.webhooks.signing import is_signed
from tests.support.correspondents import give_tier, life_of, receipts_of
from tests.support.installation import NOW, WORK_DOMAIN
from tests.support.served_home import ServedHome, request

ALARM = "alarm@home.example"
NEWS = {"message_id": "m1", "subject": "Garage door", "body": "It was opened at noon."}


class Poster:
    def __init__(self, installation, served, name="alarm", address=ALARM):
        added = installation.cos("source", "add", "webhook", name, "--from", address)
        self.key, self.name, self.served = added.stdout.split()[-1], name, served

    def post(self, fields, *, skew=0, key=None, tampered=b""):
        body = fields if isinstance(fields, bytes) else json.dumps(fields).encode()
        stamp = str(int(self.served.now.timestamp()) + skew)
        secret = base64.b64decode((key or self.key).removeprefix("whsec_"))
        signature = base64.b64encode(hmac.digest(secret, f"try1.{stamp}.".encode() + body, "sha256")).decode()
        headers = {"webhook-id": "try1", "webhook-timestamp": stamp, "webhook-signature": f"v1,{signature}"}
        return request(
            self.served.drop_port, "POST", f"/webhooks/{self.name}", headers, body + tampered
        ).status


@pytest.fixture
def alarm(installation):
    served = ServedHome(installation.home.root)
    served.now = NOW
    served.configure(drop=True)
    yield Poster(installation, served)
    served.stop(wait=False)


def waiting(installation):
    return list(installation.home.drop("webhooks").rglob("*.json"))


def test_a_post_takes_the_path_of_mail_once_however_often_it_is_sent(installation, alarm):
    give_tier(installation, ALARM, "priority")
    post = NEWS | {"from": {"scheme": "email", "address": ALARM}, "subject": "Tür\r\nFrom: x@y.example"}
    assert [alarm.post(post), alarm.post(post | {"body": "Reworded."})] == [202, 200]
    latest = installation.run()
    (source,) = latest["items"][0]["sources"]
    assert (source["from"], source["subject"]) == (ALARM, "Tür From: x@y.example")
    assert latest["coverage_confirmed"] and not latest["warnings"]
    assert life_of(installation, "m1") == ["received", "routed", "surfaced"]

    installation.run(NOW + timedelta(days=31))
    assert not waiting(installation)
    assert alarm.post(NEWS) == 202
    installation.run(NOW + timedelta(days=31))
    assert len({row["message_id"] for row in receipts_of(installation)}) == 1


def test_only_a_fresh_post_under_the_senders_own_key_is_stored(installation, alarm):
    other = Poster(installation, alarm.served, "other", "other@home.example")
    assert alarm.post(NEWS, key=other.key) == alarm.post(NEWS, tampered=b" ") == 401
    assert alarm.post(NEWS, skew=-301) == alarm.post(NEWS, skew=301) == 401
    assert alarm.served.post("/webhooks/alarm", json.dumps(NEWS)).status == 401
    assert alarm.post(NEWS | {"body": "x" * 66_000}) == 413
    for bad in (b"{", b"[]", {}, NEWS | {"from": "other@home.example"}, NEWS | {"message_id": "a b"}):
        assert alarm.post(bad) == 400
    installation.cos("source", "add", "webhook", "alarm", "--from", ALARM, "--renew")
    installation.cos("source", "remove", "other")
    assert alarm.post(NEWS) == other.post(NEWS) == 401
    assert not waiting(installation)


def test_secrets_and_work_never_reach_the_disk(installation, alarm):
    office = Poster(installation, alarm.served, "office", f"ci@{WORK_DOMAIN}")
    assert alarm.post(NEWS | {"body": "Your verification code is 482913.", "attachments": ["a.pdf"]}) == 202
    assert office.post(NEWS | {"body": "Merger timetable"}) == 202
    assert installation.files_holding("Garage door") and installation.files_holding("a.pdf")
    assert not installation.files_holding("482913") and not installation.files_holding("Merger")
    installation.run()
    assert "1 message of work mail" in installation.brief()
    assert {row["from"] for row in receipts_of(installation)} == {ALARM}


def test_a_damaged_post_is_a_review_item_and_a_missed_one_fails_the_second_count(installation, alarm):
    alarm.post(NEWS)
    waiting(installation)[0].write_text("{")
    with mock.patch.object(WebhookReader, "_files", return_value=[]):
        assert not installation.run()["coverage_confirmed"]
    assert "coverage_mismatch" in installation.warning_codes()
    assert installation.run(NOW + timedelta(hours=1))["coverage_confirmed"]
    assert life_of(installation, ALARM) == ["received", "routed", "failed", "surfaced"]


def test_a_key_lost_in_a_restore_is_told_in_the_brief(installation, alarm):
    (installation.home.secrets / "webhook-alarm").unlink()
    assert alarm.post(NEWS) == 401
    installation.run()
    assert installation.warning_codes() == ["webhook_key_missing"]


def test_the_signature_is_the_one_that_standard_webhooks_publishes():
    headers = {
        "webhook-id": "msg_p5jXN8AQM9LWM0D4loKWxJek",
        "webhook-timestamp": "1614265330",
        "webhook-signature": "v1,old v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
    }
    assert is_signed("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", headers, b'{"test": 2432232314}')
