import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from export.endpoint.page import brief_page
from resources.alerts import raise_alert
from resources.home import Home
from resources.inbox import Inbox
from rules.inbox import gist
from rules.records.base import Notice
from rules.records.inbox import EntryKind
from tests.support.installation import NOW


def note(text):
    return Notice(code="test", text=text)


def listed(installation, *flags):
    return json.loads(installation.cos("inbox", "list", "--json", *flags).stdout)


def test_the_command_the_page_and_the_export_agree_on_what_is_unread(installation):
    home = installation.home
    installation.run()
    first, second = (Inbox(home).deliver(NOW, EntryKind.DIGEST, note(text)) for text in ("one", "<b>two"))
    installation.cos("inbox", "ack", f"[{first.entry_id.upper()}]")
    page = brief_page(home, NOW).decode().partition('id="inbox"')[2]
    exported = json.loads(home.exported_inbox.read_text())["unread"]
    assert [row["id"] for row in listed(installation)] == [second.entry_id]
    assert re.findall(r'class="id">(\w+)', page) == [row["id"] for row in exported] == [second.entry_id]
    assert "&lt;b&gt;two" in page
    assert installation.cos("inbox", "count").stdout == "1\n"
    assert "<b>two" in installation.cos("inbox", "show", second.entry_id).stdout
    assert installation.cos("verify").exit_code == 0


def test_an_ack_is_one_appended_tombstone_however_often_it_is_given(installation):
    entry = Inbox(installation.home).deliver(NOW, EntryKind.DIGEST, note("one"))
    ledger = installation.home.ledger("inbox")
    before = ledger.read_text()
    assert [installation.cos("inbox", "ack", entry.entry_id, entry.entry_id).exit_code for _ in "12"] == [
        0,
        0,
    ]
    assert ledger.read_text().startswith(before) and len(ledger.read_text().splitlines()) == 2
    assert [row["read"] for row in listed(installation, "--all")] == [True]


def test_an_unknown_id_acknowledges_nothing(installation):
    entry = Inbox(installation.home).deliver(NOW, EntryKind.DIGEST, note("one"))
    refused = installation.cos("inbox", "ack", entry.entry_id, "nope")
    assert (refused.exit_code, len(listed(installation))) == (2, 1)
    assert installation.cos("inbox", "ack").exit_code == 2


def test_a_standing_warning_is_entered_once_and_again_only_after_it_had_gone(installation):
    config = installation.home.config_file("features")
    sound = config.read_text()

    def unread_after(minutes, text):
        config.write_text(text)
        installation.run(NOW + timedelta(minutes=minutes))
        return [row["code"] for row in listed(installation)]

    assert unread_after(0, "[broken") == unread_after(1, "[broken") == ["config_broken"]
    installation.cos("inbox", "ack", "--all")
    assert unread_after(2, "[broken") == unread_after(3, sound) == []
    assert unread_after(4, "[broken") == ["config_broken"]


def test_an_alert_is_one_entry_and_reaches_the_brief_even_if_it_was_read(installation):
    raise_alert(installation.home, NOW, note("The backup failed."))
    installation.cos("inbox", "ack", "--all")
    installation.run()
    assert "The backup failed." in installation.brief()
    assert [row["kind"] for row in listed(installation, "--all")] == ["alert"]


def test_a_warning_keeps_its_gist_as_its_figures_move_but_not_across_accounts():
    said = '"{}" has failed for {}, since {}.'.format
    first = gist(said("box1", "1 day", "Fri 31 Jul, 05:00"))
    assert first == gist(said("box1", "12 days", "Sat 1 Aug, 17:30"))
    assert first != gist(said("box2", "1 day", "Fri 31 Jul, 05:00"))


def test_racing_senders_of_one_key_make_one_entry(installation):
    with ThreadPoolExecutor(8) as pool:
        raised = pool.map(lambda _: raise_alert(installation.home, NOW, note("x"), key="k"), range(8))
    assert sum(raised) == len(listed(installation)) == 1


def test_the_next_brief_mends_a_damaged_export(installation):
    Inbox(installation.home).deliver(NOW, EntryKind.DIGEST, note("one"))
    installation.home.exported_inbox.write_text("{")
    assert b"unread entries is damaged" in brief_page(installation.home, NOW)
    installation.run()
    assert b"Inbox: 1 unread" in brief_page(installation.home, NOW)


@given(st.lists(st.sampled_from(["deliver", "ack oldest", "ack newest", "tear"]), max_size=6))
def test_unread_is_what_was_delivered_less_what_was_acknowledged(tmp_path_factory, steps):
    home = Home(tmp_path_factory.mktemp("home"))
    box = Inbox(home)
    delivered, read = [box.deliver(NOW, EntryKind.TASK, note("x")).entry_id], set()
    for step in steps:
        if step == "deliver":
            delivered.append(box.deliver(NOW, EntryKind.TASK, note("x")).entry_id)
        elif step == "tear":
            with home.ledger("inbox").open("a") as ledger:
                ledger.write('{"entry_id": "to')
        else:
            chosen = delivered[0 if step == "ack oldest" else -1]
            assert box.ack([chosen], NOW) == [chosen] * (chosen not in read)
            read.add(chosen)
    expected = [each for each in reversed(delivered) if each not in read]
    assert [row["id"] for row in json.loads(home.exported_inbox.read_text())["unread"]] == expected
