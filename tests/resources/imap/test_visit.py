import time
from dataclasses import replace

import pytest

from rules.email.envelope import Withheld
from tests.support.imap_account import DAY, HOUR, NOW
from tests.support.imap_faults import (
    HEADER_FETCH,
    TEXT_FETCH,
    damaged,
    drop,
    hide_from_fetch,
    meanwhile,
    no_body,
    refuse,
    rewrite,
    stall,
    throttle,
    when,
)

SUBJECTS = list("abcdef")


@pytest.fixture
def account(account):
    for subject in SUBJECTS:
        account.deliver(subject)
    account.deliver("z", "Later folder")
    return account


@pytest.mark.parametrize("moment", ["^LIST", "^EXAMINE", "^FETCH", "SEARCH", HEADER_FETCH, TEXT_FETCH])
def test_one_dropped_connection_costs_nothing(account, moment):
    run = account.collect(drop(moment, keep=2, times=1))
    assert (run.subjects, run.confirmed, account.proxy.connections) == ([*SUBJECTS, "z"], True, 2)


def test_what_arrived_before_a_drop_is_kept_and_the_rest_comes_next_time(account):
    run = account.collect(drop(keep=2, times=1), refuse("^LOGIN", b"NO [UNAVAILABLE] Later", after=1))
    assert (run.subjects, run.problems) == (["a", "b"], ["throttled"])
    assert "INBOX" not in account.cursor["folders"]
    later = account.collect(at=NOW + 30 * DAY)
    assert (later.subjects, later.confirmed) == (["c", "d", "e", "f", "z"], True)


def test_a_server_that_always_drops_is_tried_a_bounded_number_of_times(account):
    run = account.collect(drop("EXAMINE"))
    assert (run.problems, account.proxy.connections) == (["connection_lost"], 10)


def test_a_folder_that_always_drops_the_connection_stops_no_other(account):
    run = account.collect(drop("SEARCH", folder="INBOX"))
    assert (run.subjects, run.problems) == (["z"], ["connection_lost"])


def test_a_stall_ends_in_a_plain_problem(account):
    account.settings["limits"] = {"collector_seconds": 10}
    run = account.collect(stall("EXAMINE"))
    assert (run.problems, account.proxy.connections) == (["connection_lost"], 3)
    assert "stopped answering" in run.report.problems[0].text


def test_a_throttling_server_is_left_alone_until_the_next_run(account):
    run = account.collect(throttle())
    assert (run.problems, account.proxy.connections) == (["throttled"], 1)
    assert "Backoff" not in run.report.model_dump_json()
    assert "BODY.PEEK[1]" in account.proxy.commands[-1]
    assert account.collect().subjects == [*SUBJECTS, "z"]


def test_an_answer_that_is_slow_but_good_is_not_throttling(account):
    slow = when("", lambda command, forward: replace(forward(command), verdict=b"OK Success [THROTTLED]"))
    assert account.collect(slow).confirmed


UNDELIVERED = {
    "nil body": lambda: no_body(3),
    "empty body": lambda: no_body(3, instead=b'""'),
    "no header": lambda: hide_from_fetch(3, pattern=HEADER_FETCH),
    "refused": lambda: damaged(3, ending="verdict"),
    "drops": lambda: damaged(3),
}


@pytest.mark.parametrize("fault", UNDELIVERED)
def test_a_message_that_never_comes_is_reported_then_left_for_review(account, fault):
    first, second, third, fourth = (
        account.collect(UNDELIVERED[fault](), at=NOW + n * HOUR) for n in range(4)
    )
    assert first.subjects == ["a", "b", "d", "e", "f", "z"]
    for run in (first, second):
        assert (run.problems, run.unequal) == (["message_undelivered"], ["INBOX"])
    (placeholder,) = third.envelopes
    assert (placeholder.content.withheld, placeholder.source_locator.uid) == (Withheld.UNREADABLE, 3)
    assert placeholder.content.subject == ("" if fault == "no header" else "c")
    assert third.confirmed and fourth.confirmed
    assert (account.cursor["folders"]["INBOX"]["last_uid"], account.cursor["undelivered"]) == (6, {})


def test_a_message_that_comes_late_is_read_whole(account):
    account.collect(no_body(3))
    account.collect(no_body(3))
    run = account.collect()
    assert ([e.content.text.strip() for e in run.envelopes], run.confirmed) == (["The text of c."], True)


def test_an_outage_of_bodies_is_not_taken_for_damaged_mail(account):
    outage = rewrite(TEXT_FETCH, lambda response: b"", folder="INBOX")
    assert [account.collect(outage).subjects for _ in range(4)] == [["z"], [], [], []]
    assert account.collect().subjects == SUBJECTS


def test_a_nonsensical_structure_spoils_only_its_own_message(account):
    def garble(response):
        return response.replace(b'("text" "plain"', b'("te"xt ((') if b"Subject: c" in response else response

    run = account.collect(rewrite(HEADER_FETCH, garble))
    spoilt = [e.source_locator.uid for e in run.envelopes if e.content.withheld is Withheld.UNREADABLE]
    assert (spoilt, run.confirmed) == ([3], True)


def test_two_messages_that_never_come_are_two_review_items(account):
    faults = [hide_from_fetch(uid, pattern=HEADER_FETCH) for uid in (2, 3)]
    *_, last = (account.collect(*faults) for _ in range(3))
    assert sorted(envelope.source_locator.uid for envelope in last.envelopes) == [2, 3]


def test_a_folder_named_in_raw_utf8_is_asked_for_as_it_was_listed(account):
    name = "Später".encode()
    listed = rewrite("^LIST", lambda response: response.replace(b'"Later folder"', b"{7}\r\n" + name))
    run = account.collect(listed)
    assert "EXAMINE {7}" in account.proxy.commands
    assert (run.subjects, run.problems) == (SUBJECTS, ["folder_failed"])
    assert "Später" in run.report.problems[0].text


def test_an_account_that_has_spent_its_share_of_the_run_stops_and_says_so(account):
    account.settings["limits"] = {"collector_seconds": 40}
    account.settings["sources"] = {f"other{n}": {"kind": "imap"} for n in range(3000)}
    run = account.collect(meanwhile("^LOGIN", lambda: time.sleep(0.02)))
    assert run.problems == ["out_of_time"]
