import base64
import shutil
from datetime import timedelta

import pytest

from rules.email.envelope import FolderRole
from tests.support import generated_mail
from tests.support.dovecot import Dovecot
from tests.support.imap_account import DAY, HOUR, NOW, Account
from tests.support.imap_faults import gmail, meanwhile, refuse, rewrite
from tests.support.messages import message

SECOND = timedelta(seconds=1)
ALL_MAIL = "namespace inbox {\n  mailbox Everything {\n    special_use = \\All\n  }\n}"


def text_fetches(server):
    return [command for command in server.commands() if "<0." in command]


def test_a_first_run_reads_seven_days_and_asks_about_older_mail(account):
    account.deliver("Too old", received=NOW - 7 * DAY - SECOND)
    account.deliver("Just inside", received=NOW - 7 * DAY)
    account.deliver("Filed", "Bills/Café & bar")
    run = account.collect()
    assert run.subjects == ["Filed", "Just inside"]
    assert run.confirmed
    assert [(q.code, "cos backfill --since" in q.text) for q in run.report.questions] == [("history", True)]
    filed = next(envelope for envelope in run.envelopes if envelope.content.subject == "Filed")
    assert (filed.source_locator.mailbox, filed.source_locator.uid) == ("Bills/Café & bar", 1)
    assert (filed.content.text.strip(), filed.received_at) == ("The text of Filed.", NOW - HOUR)


def test_a_second_run_fetches_no_body_twice_and_asks_nothing(account, server):
    account.deliver("Seen")
    account.collect()
    fetched = text_fetches(server)
    run = account.collect(at=NOW + HOUR)
    assert fetched
    assert text_fetches(server) == fetched
    assert (run.counts, run.report.questions, run.confirmed) == ({}, (), True)


def test_a_later_run_takes_all_above_the_cursor_however_old_and_whatever_the_clock(account):
    account.deliver("First")
    account.collect()
    for at in (NOW + 40 * DAY, NOW - 400 * DAY):
        account.deliver(f"Moved in {at:%Y}", received=NOW - 900 * DAY)
        run = account.collect(at=at)
        assert (run.subjects, run.confirmed) == ([f"Moved in {at:%Y}"], True)


def test_the_cursor_records_each_folder(account):
    account.deliver("One")
    account.deliver("Two")
    account.collect()
    account.collect(at=NOW + HOUR)
    inbox = account.cursor["folders"]["INBOX"]
    assert account.cursor["account_alias"] == "personal"
    assert (inbox["mailbox"], inbox["last_uid"], inbox["uidvalidity"] > 0) == ("INBOX", 2, True)
    assert (inbox["confirmed_at"], inbox["overlap_from"]) == ("2026-07-29T08:30:00Z", "2026-07-27T07:30:00Z")


def test_a_damaged_cursor_gives_a_warning_and_a_fresh_look_back(account):
    account.deliver("Bill")
    account.cursor = {"folders": 7}
    run = account.collect()
    assert (run.subjects, run.warnings, run.confirmed) == (["Bill"], ["cursor_unreadable"], True)


def test_reading_changes_nothing_and_fetches_no_attachment(account, server):
    for mail in generated_mail.messages(60, end=NOW):
        server.deliver(mail.raw, mail.folder, mail.received)
    before = server.snapshot()
    run = account.collect()
    account.collect(at=NOW + HOUR)
    assert (len(run.envelopes), run.confirmed) == (60, True)
    assert any(envelope.content.attachment_references for envelope in run.envelopes)
    assert server.snapshot() == before
    assert all("new/" in path for path in before)
    assert server.verbs() <= {
        "CAPABILITY",
        "ID",
        "LIST",
        "EXAMINE",
        "FETCH",
        "UID SEARCH",
        "UID FETCH",
        "LOGOUT",
    }
    sent = b"".join(log.read_bytes() for log in (server.root / "rawlog").glob("*.out"))
    assert b"scan.pdf" in sent
    assert base64.b64encode(generated_mail.ATTACHMENT_MARK[:30]) not in sent


def test_commands_and_bytes_do_not_follow_the_size_of_the_mailbox(account, server):
    for n in range(700):
        server.deliver(b"Subject: Note %d\r\n\r\nText.\r\n" % n, received=NOW - 5 * DAY)
    assert len(account.collect().envelopes) == 700
    assert len(server.commands()) < 30
    logs = set((server.root / "rawlog").glob("*.out"))
    assert account.collect(at=NOW + HOUR).confirmed
    (quiet,) = set((server.root / "rawlog").glob("*.out")) - logs
    assert quiet.read_bytes().count(b" FETCH ") < 40


def test_drafts_are_never_opened_and_other_folders_keep_their_roles(account, server):
    for folder in ("Drafts", "Sent", "Junk", "Trash", 'Parent/Odd "name" 100%', "2024", "NIL"):
        account.deliver(folder, folder)
    run = account.collect()
    roles = {envelope.source_locator.mailbox: envelope.source_locator.role for envelope in run.envelopes}
    assert roles == {"Sent": "sent", "Junk": "junk", "Trash": "trash"} | dict.fromkeys(
        ['Parent/Odd "name" 100%', "2024", "NIL"], "mail"
    )
    assert run.confirmed
    assert not {'EXAMINE "Drafts"', 'EXAMINE "Parent"'} & set(server.commands())


def test_a_renamed_folder_loses_nothing_and_brings_no_old_mail(account, server):
    account.deliver("Ancient", "Bills", NOW - 400 * DAY)
    account.deliver("Known", "Bills")
    account.collect()
    account.deliver("While away", "Bills", NOW + DAY)
    server.maildir("Bills").rename(server.root / "mail" / ".Money")
    run = account.collect(at=NOW + 30 * DAY)
    assert (run.subjects, run.warnings, run.confirmed) == (["While away"], [], True)


def test_a_folder_deleted_or_renamed_during_the_run_is_no_failure(account, server):
    account.deliver("Kept", "Bills")
    account.deliver("Gone", "Old")

    def reorganise():
        shutil.rmtree(server.maildir("Old"))
        server.maildir("Bills").rename(server.root / "mail" / ".Money")

    run = account.collect(meanwhile("EXAMINE", reorganise, times=1))
    assert (run.subjects, run.confirmed) == (["Kept"], True)


def test_a_folder_that_will_not_open_stops_no_other_and_is_read_when_it_does(account):
    account.deliver("Locked away", "Bills", NOW - 6 * DAY)
    account.deliver("Open")
    run = account.collect(refuse("EXAMINE", folder="Bills"))
    assert (run.subjects, run.problems) == (["Open"], ["folder_failed"])
    assert '"Bills"' in run.report.problems[0].text
    later = account.collect(at=NOW + 20 * DAY)
    assert (later.subjects, later.confirmed) == (["Locked away"], True)


def test_a_skipped_folder_is_not_opened(account, server):
    account.deliver("Shared", "Café")
    run = account.collect(source=server.source(skip_folders=["café"]))
    assert (run.subjects, run.confirmed) == ([], True)


def test_renumbering_recovers_from_the_last_confirmed_collection_and_warns_once(account, server):
    account.deliver("Ancient", received=NOW - 400 * DAY)
    account.deliver("Known")
    account.collect()
    account.deliver("Three weeks unread", received=NOW + DAY)
    server.change_uidvalidity()
    run = account.collect(at=NOW + 22 * DAY)
    assert (run.subjects, run.warnings, run.confirmed) == (
        ["Three weeks unread"],
        ["uidvalidity_changed"],
        True,
    )
    assert account.collect(at=NOW + 23 * DAY).warnings == []


def test_renumbering_an_empty_folder_is_not_news(account):
    account.deliver("Soon deleted", "Trash")
    account.collect()
    for path in account.server.maildir("Trash").glob("new/*"):
        path.unlink()
    renumber = rewrite("EXAMINE", lambda r: r.replace(b"UIDVALIDITY 1", b"UIDVALIDITY 2"), folder="Trash")
    before = account.cursor["folders"]["Trash"]["uidvalidity"]
    run = account.collect(renumber)
    assert account.cursor["folders"]["Trash"]["uidvalidity"] != before
    assert (run.warnings, run.confirmed) == ([], True)


def test_a_server_restored_from_backup_cannot_hide_mail_under_used_uids(account, server):
    lost = [account.deliver(f"Lost {n}") for n in range(3)]
    account.collect()
    validity = account.cursor["folders"]["INBOX"]["uidvalidity"]
    for path in [*lost, *server.maildir("INBOX").glob("dovecot.index*")]:
        path.unlink()
    (server.maildir("INBOX") / "dovecot-uidlist").write_text(f"3 V{validity} N1\n")
    account.deliver("Under a used UID")
    run = account.collect(at=NOW + HOUR)
    assert account.cursor["folders"]["INBOX"]["uidvalidity"] == validity
    assert (run.subjects, run.warnings, run.confirmed) == (
        ["Under a used UID"],
        ["uidvalidity_changed"],
        True,
    )


def test_gmail_labels_make_no_duplicates_and_all_mail_is_still_read(tmp_path):
    with Dovecot(ALL_MAIL) as server:
        account = Account(server, tmp_path)
        for folder in ("INBOX", "Bills", "Everything"):
            account.deliver("Labelled", folder, headers={"Message-ID": None})
        for subject in ("Archived by a filter", "Half written", "My reply"):
            account.deliver(subject, "Everything")
        labels = {(folder, 1): (1, b'"\\\\Inbox" Bills') for folder in ("INBOX", "Bills", "Everything")}
        labels |= {("Everything", 2): (2, b""), ("Everything", 3): (3, b'"\\\\Draft"')}
        labels |= {("Everything", 4): (4, b"\\Sent")}
        run = account.collect(gmail(labels))
        places = {e.content.subject: (e.source_locator.mailbox, e.source_locator.role) for e in run.envelopes}
        assert places == {
            "Labelled": ("INBOX", "mail"),
            "Archived by a filter": ("Everything", "mail"),
            "My reply": ("Everything", "sent"),
        }
        assert (run.counts, run.confirmed) == ({"stored": 3, "duplicate": 2}, True)
        assert [command.split()[2] for command in text_fetches(server)] == ["1", "2,4"]
        assert account.collect(gmail(labels), at=NOW + HOUR).confirmed


def test_a_view_of_all_mail_does_not_promote_junk_or_show_drafts(tmp_path):
    with Dovecot(ALL_MAIL) as server:
        account = Account(server, tmp_path)
        account.deliver("Prize", "Junk")
        account.deliver("Prize", "Everything")
        draft = account.deliver("Half written", "Everything")
        draft.rename(draft.parent.parent / "cur" / f"{draft.name}:2,D")
        run = account.collect()
        assert [envelope.source_locator.role for envelope in run.envelopes] == [FolderRole.JUNK]
        assert run.confirmed


def test_work_mail_is_accounted_for_without_its_body_being_fetched(server, tmp_path):
    account = Account(server, tmp_path, work={"domains": ["office.example"]})
    account.deliver("Plans", sender="boss@office.example")
    run = account.collect()
    assert (run.counts, run.confirmed, text_fetches(server)) == ({"work": 1}, True, [])


@pytest.mark.parametrize("raw", [b"", b"\r\n\r\nNo header.", b"Subject: No body\r\n", message(text="")])
def test_a_message_with_nothing_in_it_is_accounted_for(account, server, raw):
    server.deliver(raw, received=NOW - HOUR)
    run = account.collect()
    assert (len(run.envelopes), run.confirmed) == (1, True)


def test_history_reads_a_half_open_window_once(account):
    start, end = NOW - 60 * DAY, NOW - 30 * DAY
    for subject, received in {"a": start - SECOND, "b": start, "c": end - SECOND, "d": end}.items():
        account.deliver(subject, "Bills", received)
    run = account.history(start, end)
    assert (run.subjects, run.confirmed, run.report.questions) == (["b", "c"], True, ())
    assert account.history(start, end).counts == {}


def test_a_probe_reads_no_mail(account, server):
    account.deliver("Private")
    report = account.reader().probe()
    assert ("localhost" in report.probe, report.problems) == (True, ())
    assert "EXAMINE" not in server.verbs()


def test_the_reader_declares_that_it_only_reads(account):
    able = {name for name, can in account.reader().describe_capabilities().items() if can}
    assert able == {"read_messages", "read_headers", "read_flags"}
