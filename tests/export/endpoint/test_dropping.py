import json
from dataclasses import replace
from datetime import date

import pytest

from export.endpoint.dropping import POSTS_A_MINUTE
from export.phone.tokens import Token
from resources.drop import CORRECTIONS, KINDS, absorb_drops
from resources.ledger import Ledger
from rules.records.correction import Correction
from tests.support.served_home import NOON, hours, request

DONE = json.dumps({"item_id": "k3f9", "action": "done"})


def waiting(served):
    return len(list(served.home.drop("corrections").glob("*")))


def test_a_correction_posted_twice_with_one_key_reaches_the_ledger_once(served):
    body = json.dumps({"item_id": "k3f9", "action": "snooze", "day": "2026-02-01"})
    for hour in (0, 1):
        served.now = hours(hour)
        assert served.post("/corrections", body, {"Idempotency-Key": "../../tap 1"}).status == 202
        assert absorb_drops(served.home, served.now) == ()
    (found,) = Ledger(served.home.ledger("corrections"), Correction)
    assert (found.item_id, found.action, found.day) == ("k3f9", "snooze", date(2026, 2, 1))
    assert (found.at, found.via) == (NOON, "phone")


def test_only_the_drop_token_may_post_and_it_can_read_nothing(served):
    served.publish()
    for headers in ({"Authorization": ""}, served.bearer(Token.READ), served.bearer(Token.FEED)):
        assert served.post("/corrections", DONE, headers).status == 401
    for method in ("GET", "HEAD", "PUT", "DELETE"):
        assert request(served.drop_port, method, "/latest.json", served.bearer(Token.DROP)).status == 405
    for path in ("/", "/other", "/corrections/name.json", "/../ledger"):
        assert served.post(path, DONE).status == 404
    assert waiting(served) == 0


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("item_id=k3f9", "JSON"),
        ('{"item_id": "k3f9", "action": "erase"}', "action"),
        ('{"item_id": "k3f9", "action": "snooze"}', "need a day"),
        ('{"item_id": "k3f9", "action": "due", "day": "04/08"}', "year-month-day"),
        ('{"item_id": "k3f9", "action": "done", "via": "cli"}', "via"),
    ],
)
def test_a_body_that_is_no_use_is_refused_with_its_cause(served, body, named):
    reply = served.post("/corrections", body)
    assert (reply.status, waiting(served)) == (400, 0) and named in reply.text


def test_the_size_limit_holds_whether_or_not_a_length_is_declared(served):
    fits = DONE.ljust(CORRECTIONS.most_bytes).encode()
    assert served.post("/corrections", fits).status == 202
    assert served.post("/corrections", None, {"Content-Length": "9000000000"}).status == 413
    chunked = b"%x\r\n%s \r\n0\r\n\r\n" % (len(fits) + 1, fits)
    assert served.post("/corrections", chunked, {"Transfer-Encoding": "chunked"}).status == 413
    assert waiting(served) == 1


def test_the_rate_limit_lifts_after_a_minute_and_strangers_do_not_use_it_up(served):
    for _ in range(POSTS_A_MINUTE):
        assert served.post("/corrections", DONE, {"Authorization": "Bearer no"}).status == 401
        assert served.post("/corrections", DONE).status == 202
    assert served.post("/corrections", DONE).status == 429
    served.now = hours(1 / 60)
    assert served.post("/corrections", DONE).status == 202


def test_a_full_folder_refuses_more_until_the_next_run(served, monkeypatch):
    monkeypatch.setitem(KINDS, "corrections", replace(CORRECTIONS, most_waiting=2))
    assert [served.post("/corrections", DONE).status for _ in range(3)] == [202, 202, 507]
    absorb_drops(served.home, NOON)
    assert served.post("/corrections", DONE).status == 202


def test_a_memo_is_stored_under_the_suffix_that_its_bytes_show(served):
    for body in (b"\0\0\0\x1cftypM4A " + bytes(9000), b"Buy stamps"):
        assert served.post("/voice", body, {"Content-Type": "application/octet-stream"}).status == 202
    assert served.post("/voice", bytes(100)).status == 400
    assert sorted(path.suffix for path in served.home.drop("voice").iterdir()) == [".m4a", ".txt"]
