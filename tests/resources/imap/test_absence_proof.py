import itertools
import re
from dataclasses import replace

import pytest

from tests.support.dovecot import Dovecot
from tests.support.imap_account import DAY, HOUR, NOW, Account
from tests.support.imap_faults import (
    HEADER_FETCH,
    TEXT_FETCH,
    capabilities,
    hide_from_fetch,
    hide_from_search,
    meanwhile,
    miscount,
    rewrite,
    unsolicited,
    when,
)

LIES = {
    "search": lambda uid: [hide_from_search(uid)],
    "every fetch": lambda uid: [hide_from_fetch(uid)],
    "positions": lambda uid: [hide_from_fetch(uid, pattern="^FETCH")],
    "uid fetch": lambda uid: [hide_from_fetch(uid, pattern="^UID FETCH")],
    "count too low": lambda uid: [miscount(-1)],
    "count too high": lambda uid: [miscount(1)],
    "fetch and count": lambda uid: [hide_from_fetch(uid), miscount(-1)],
    "search and fetch": lambda uid: [hide_from_search(uid), hide_from_fetch(uid)],
}


@pytest.mark.parametrize("first_run", [True, False])
@pytest.mark.parametrize("lie", LIES)
def test_a_hidden_message_breaks_the_proof_and_is_never_lost(account, lie, first_run):
    account.deliver("Earlier")
    read = [] if first_run else account.collect().subjects
    account.deliver("Hidden")
    if first_run:
        account.deliver("Later")
    lied_to = account.collect(*LIES[lie](2))
    assert lied_to.unequal == ["INBOX"]
    honest = account.collect(at=NOW + 30 * DAY)
    assert honest.confirmed
    expected = ["Earlier", "Hidden", "Later"] if first_run else ["Earlier", "Hidden"]
    assert sorted(read + lied_to.subjects + honest.subjects) == expected


def test_a_message_that_the_search_misses_is_read_all_the_same(account):
    account.deliver("Overdue")
    run = account.collect(hide_from_search(1))
    assert (run.subjects, run.unequal) == (["Overdue"], ["INBOX"])


@pytest.mark.parametrize(
    "fault", [hide_from_search(1), miscount(-1), miscount(1), miscount(-2), miscount(99)]
)
def test_a_lie_is_caught_on_a_run_with_nothing_new(account, fault):
    account.deliver("One")
    account.deliver("Two")
    account.collect()
    assert account.collect(fault).unequal == ["INBOX"]


def test_the_overlap_finds_a_message_that_a_perfect_lie_put_below_the_cursor(account):
    for subject in ("One", "Hidden", "Three"):
        account.deliver(subject)
    close_up = rewrite("^FETCH", lambda response: response.replace(b"* 3 FETCH", b"* 2 FETCH"))
    fooled = account.collect(hide_from_search(2), hide_from_fetch(2), miscount(-1), close_up)
    assert (fooled.subjects, fooled.confirmed) == (["One", "Three"], True)
    assert account.collect(at=NOW + 5 * DAY).subjects == ["Hidden"]


def test_history_has_the_same_proof(account):
    account.deliver("Old", received=NOW - 40 * DAY)
    assert account.history(NOW - 60 * DAY, NOW - 30 * DAY, hide_from_search(1)).unequal == ["INBOX"]


def test_mail_that_arrives_before_every_command_raises_no_alarm_and_none_is_lost(account):
    account.deliver("0")
    serial = itertools.count(1)
    busy = meanwhile("FETCH|SEARCH|EXAMINE", lambda: account.deliver(str(next(serial))), folder="INBOX")
    runs = [account.collect(busy), account.collect(busy), account.collect()]
    assert all(run.confirmed for run in runs)
    assert sorted(int(subject) for run in runs for subject in run.subjects) == list(range(next(serial)))


@pytest.mark.parametrize("moment", ["^FETCH", "SEARCH", r"\(UID INTERNALDATE\)", HEADER_FETCH, TEXT_FETCH])
@pytest.mark.parametrize("victim", [0, 2])
def test_mail_deleted_during_the_run_raises_no_alarm(account, moment, victim):
    paths = [account.deliver(str(n)) for n in range(3)]
    run = account.collect(meanwhile(moment, paths[victim].unlink, folder="INBOX", times=1))
    assert run.confirmed
    assert set(run.subjects) >= {"0", "1", "2"} - {str(victim)}
    assert all(envelope.content.text for envelope in run.envelopes)
    assert account.cursor["undelivered"] == {}


def test_old_mail_moved_in_among_the_new_raises_no_alarm(account):
    account.deliver("Recent")
    for n in range(40):
        account.deliver(f"Old {n}", received=NOW - 500 * DAY)
    first = account.collect()
    account.deliver("Moved in", received=NOW - 300 * DAY)
    runs = [first, account.collect(at=NOW + HOUR), account.collect(at=NOW + 2 * HOUR)]
    assert [(run.subjects, run.confirmed) for run in runs] == [
        (["Recent"], True),
        (["Moved in"], True),
        ([], True),
    ]


@pytest.mark.parametrize("zone", ["EAST-14", "WEST+12"])
def test_a_server_in_another_zone_gives_the_same_mail_and_no_alarm(tmp_path, zone):
    with Dovecot(zone=zone) as server:
        account = Account(server, tmp_path)
        for hours in range(-26, 27, 2):
            account.deliver(str(hours), received=NOW - 7 * DAY + hours * HOUR)
        run = account.collect()
        assert (sorted(map(int, run.subjects)), run.confirmed) == (list(range(0, 27, 2)), True)
        older = account.history(NOW - 8 * DAY, NOW - 7 * DAY)
        assert (sorted(map(int, older.subjects)), older.confirmed) == (list(range(-24, 0, 2)), True)


def test_unsolicited_responses_change_nothing(account):
    account.deliver("Too old", received=NOW - 50 * DAY)
    account.deliver("Bill")
    chatter = unsolicited(
        b"* OK [ALERT] Mailbox nearly full",
        b"* 2 FETCH (FLAGS (\\Seen))",
        b"* 1 FETCH (UID 1 FLAGS (\\Flagged))",
        b"* 2 FETCH (UID 2 MODSEQ (9))",
        b"* 2 EXISTS",
        b"* 0 RECENT",
        b"* NO Disk is slow",
        b"* XNOVELTY (a b)",
    )
    run = account.collect(chatter)
    assert (run.subjects, run.confirmed) == (["Bill"], True)


def test_a_missing_empty_search_response_and_a_missing_uidnext_are_understood(account):
    account.deliver("Bill")
    terse = rewrite(
        "", lambda response: b"" if re.match(rb"\* (SEARCH\r|OK \[UIDNEXT)", response) else response
    )
    assert [account.collect(terse).subjects, account.collect(terse).confirmed] == [["Bill"], True]


def test_a_search_cut_short_by_a_message_limit_is_continued(account):
    for n in range(5):
        account.deliver(str(n))

    def two_at_a_time(command, forward):
        reply = forward(command)
        uids = reply.responses[0].split()[2:]
        if len(uids) <= 2:
            return reply
        verdict = b"OK [MESSAGELIMIT 2 %s] Partial" % uids[-2]
        return replace(reply, responses=[b"* SEARCH %s\r\n" % b" ".join(uids[-2:])], verdict=verdict)

    run = account.collect(capabilities(add=b"MESSAGELIMIT=2"), when("SEARCH", two_at_a_time))
    assert (len(run.subjects), run.confirmed) == (5, True)
