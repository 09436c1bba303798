import io
import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resources.mail_folder import layout, mbox, reader, second_count
from rules.email.envelope import FolderRole, Withheld
from tests.support.imap_account import DAY, NOW
from tests.support.mail_folders import MailFolder, as_mbox
from tests.support.messages import message

OLD = NOW - 30 * DAY
LAYOUTS = {
    "maildir": lambda folder, name, raw: folder.put(f"new/{name}", raw),
    "eml": lambda folder, name, raw: folder.put(f"saved/{name}.EML", raw),
    "mbox": lambda folder, name, raw: append(folder, as_mbox(raw)),
}


def append(folder, data):
    box = folder.path / "Inbox"
    return folder.put("Inbox", (box.read_bytes() if box.exists() else b"") + data)


@pytest.fixture
def folder(tmp_path):
    return MailFolder(tmp_path)


@pytest.fixture(params=LAYOUTS)
def deliver(request, folder):
    return lambda subject, **fields: LAYOUTS[request.param](folder, subject, message(subject, **fields))


def places(run):
    return {e.content.subject: (e.source_locator.mailbox, e.source_locator.role) for e in run.envelopes}


def test_a_first_run_takes_seven_days_and_asks_about_the_rest(folder, deliver):
    deliver("recent")
    deliver("old", date=OLD)
    deliver("undated", date=None)
    run = folder.collect()
    assert run.subjects == ["recent", "undated"]
    assert run.confirmed
    [question] = run.report.questions
    assert question.code == "history"
    assert "cos backfill --since DATE" in question.text


def test_a_later_run_takes_every_arrival_however_old_and_parses_nothing_twice(folder, deliver, monkeypatch):
    deliver("recent")
    deliver("old", date=OLD)
    folder.collect()
    deliver("late", date=OLD)
    run = folder.collect(at=NOW + 60 * DAY)
    assert (run.subjects, run.confirmed, run.report.questions) == (["late"], True, ())

    monkeypatch.delattr(layout.Entry, "header")
    run = folder.collect(at=NOW + 61 * DAY)
    assert (run.counts, run.confirmed) == ({}, True)


def test_history_takes_its_days_and_the_live_run_does_not_repeat_them(folder, deliver):
    deliver("start", date=OLD)
    deliver("end", date=OLD + DAY)
    run = folder.history(OLD, OLD + DAY)
    assert (run.subjects, run.confirmed) == (["start"], True)
    assert folder.collect().subjects == []


def test_reading_changes_no_file(folder, deliver):
    deliver("one")

    def state():
        return {p: (p.stat().st_mtime_ns, p.is_file() and p.read_bytes()) for p in folder.path.rglob("*")}

    before = state()
    assert folder.collect().subjects == ["one"]
    assert state() == before


def test_a_message_hidden_from_the_listing_fails_the_proof(folder, deliver, monkeypatch):
    deliver("one")
    deliver("two")

    def one_short(root):
        listing = layout.list_mail(root)
        listing.entries.pop()
        return listing

    monkeypatch.setattr(reader, "list_mail", one_short)
    assert folder.collect().unequal
    monkeypatch.undo()
    run = folder.collect()
    assert (len(run.envelopes), run.confirmed) == (1, True)


def test_a_message_hidden_from_the_second_count_fails_the_proof(folder, deliver, monkeypatch):
    deliver("one")
    deliver("two")
    census = second_count.SecondCount.census

    def one_short(self):
        return {place: set(sorted(names)[1:]) for place, names in census(self).items()}

    monkeypatch.setattr(second_count.SecondCount, "census", one_short)
    assert folder.collect().unequal


def test_a_message_that_the_intake_drops_fails_the_proof(folder, deliver):
    deliver("one")
    intake = folder.intake()
    intake.store = lambda *_: None
    assert folder.collect(intake=intake).unequal


def meanwhile(folder, action):
    """An intake that acts each time it stores a message."""
    intake = folder.intake()
    store = intake.store
    intake.store = lambda *args: (store(*args), action())
    return intake


def test_mail_that_keeps_arriving_during_a_run_raises_no_alarm(folder, deliver):
    deliver("first")
    serial = iter(range(100))
    run = folder.collect(intake=meanwhile(folder, lambda: deliver(f"late{next(serial)}")))
    assert run.confirmed
    assert sorted(run.subjects + folder.collect().subjects) == ["first", "late0"]


def test_mail_that_is_read_or_deleted_during_a_run_raises_no_alarm(folder):
    _, second, third = (folder.put(f"new/{n}", message(n)) for n in "abc")

    def tidy():
        if second.exists():
            second.rename(folder.path / "cur" / "b:2,S")
            third.unlink()

    run = folder.collect(intake=meanwhile(folder, tidy))
    assert (run.subjects, run.confirmed) == (["a", "b"], True)


def test_an_mbox_rewritten_during_a_run_is_read_whole(folder):
    a, b, c = (message(name, name * 9) for name in ("a", "bb", "ccc"))
    folder.put("Inbox", as_mbox(a, b, c))
    run = folder.collect(intake=meanwhile(folder, lambda: folder.put("Inbox", as_mbox(c, b))))
    assert sorted(e.content.text for e in run.envelopes) == ["a" * 9, "b" * 18, "c" * 27]
    assert run.confirmed


def test_renames_moves_and_copies_bring_back_neither_recent_nor_old_mail(folder):
    recent, old = folder.put("new/1", message("recent")), folder.put("new/2", message("old", date=OLD))
    folder.collect()
    recent = recent.rename(folder.path / "cur" / "1:2,S")
    assert folder.collect().counts == {}
    folder.put(".Filed/cur/3:2,S", recent.read_bytes())
    folder.put(".Filed/cur/4:2,S", old.read_bytes())
    old.unlink()
    run = folder.collect()
    assert (run.counts, run.confirmed) == ({"duplicate": 1}, True)
    folder.path = Path(shutil.move(folder.path, folder.path.with_name("moved")))
    assert folder.collect().subjects == []


def test_a_rewritten_mbox_makes_no_duplicates(folder):
    a, b, old = message("a"), message("b"), message("old", date=OLD)
    folder.put("Inbox", as_mbox(old, a, b))
    folder.collect()
    folder.put("Inbox", as_mbox(b"Status: RO\r\n" + b, message("c"), b"Status: RO\r\n" + old))
    run = folder.collect()
    assert (run.subjects, run.confirmed) == (["c"], True)


@pytest.mark.parametrize(
    "names", [(".Sent", ".Drafts", ".Junk", ".Lists.Caf&AOk-"), ("Sent", "Drafts", "Junk", "Lists/Café")]
)
def test_both_maildir_layouts_give_folders_their_names_and_roles(folder, names):
    folder.put("cur/0:2,FS", message("inbox"))
    folder.put("tmp/9", message("half delivered"))
    folder.put("dovecot-uidlist", b"3 V1 N2\n")
    for name, subject in zip(names, ("sent", "draft", "junk", "list"), strict=True):
        folder.put(f"{name}/cur/1:2,", message(subject))
    run = folder.collect()
    assert places(run) == {
        "sent": ("Sent", FolderRole.SENT),
        "inbox": ("INBOX", FolderRole.MAIL),
        "list": ("Lists/Café", FolderRole.MAIL),
        "junk": ("Junk", FolderRole.JUNK),
    }
    assert run.confirmed
    assert {e.content.flags for e in run.envelopes} == {(), ("\\Flagged", "\\Seen")}


def test_a_thunderbird_profile_is_read_account_by_account(folder):
    folder.put("imap.example/INBOX", as_mbox(message("inbox")))
    folder.put("imap.example/INBOX.msf", b"// <!-- <mdb:mork:z v='1.4'/> -->")
    folder.put("imap.example/INBOX.sbd/Bills", as_mbox(message("bill")))
    folder.put("imap.example/Trash", as_mbox(message("trash")))
    folder.put("imap.example/Templates", b"")
    run = folder.collect()
    assert places(run) == {
        "inbox": ("imap.example/INBOX", FolderRole.MAIL),
        "bill": ("imap.example/INBOX/Bills", FolderRole.MAIL),
        "trash": ("imap.example/Trash", FolderRole.TRASH),
    }
    assert (run.confirmed, run.warnings) == (True, [])


def test_takeout_labels_give_each_message_its_role(folder):
    labels = {"in": "Inbox,Important", "out": "Sent,Opened", "spam": "Spam,Unread", "draft": "Drafts"}
    mail = (message(subject, headers={"X-Gmail-Labels": label}) for subject, label in labels.items())
    folder.path = folder.put("All mail Including Spam and Trash.mbox", as_mbox(*mail))
    run = folder.collect()
    assert [(e.content.subject, e.source_locator.role) for e in run.envelopes] == [
        ("out", FolderRole.SENT),
        ("in", FolderRole.MAIL),
        ("spam", FolderRole.JUNK),
    ]
    assert run.confirmed


@pytest.mark.parametrize(
    "saved",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: b"\n\n" + data,
        lambda data: data.rstrip(),
        lambda data: data.replace(b">From ", b"From "),
    ],
    ids=["crlf", "bom", "leading blank lines", "no last newline", "unescaped From"],
)
def test_an_mbox_reads_the_same_however_it_was_saved(folder, saved):
    text = "Hello\n\nFrom the billing team\nNote: pay soon"
    folder.path = folder.put("export", saved(as_mbox(message("a", text), message("b", text))))
    run = folder.collect()
    assert ([e.content.text for e in run.envelopes], run.confirmed) == ([text, text], True)


@given(st.lists(st.integers(0, 900), max_size=6), st.integers(1, 700))
def test_an_mbox_splits_alike_wherever_the_chunks_end(lengths, chunk):
    pieces = [as_mbox(b"Subject: s\n\n" + b"x" * length + b"\nFrom me\n") for length in lengths]
    data = b"".join(pieces)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(mbox, "_CHUNK", chunk)
        assert [data[start:end] for start, end in mbox.spans(io.BytesIO(data))] == pieces


@pytest.mark.parametrize("name", ["one.eml", "one.txt"])
def test_one_saved_message_is_a_source(folder, name):
    folder.path = folder.put(name, message("one"))
    run = folder.collect()
    assert (run.subjects, run.confirmed) == (["one"], True)


def test_an_empty_folder_is_confirmed_empty(folder):
    folder.path.mkdir()
    assert folder.collect().confirmed


def test_a_missing_path_is_a_problem_and_keeps_the_cursor(folder):
    folder.put("a.eml", message("a"))
    folder.collect()
    cursor = folder.cursor
    shutil.rmtree(folder.path)
    run = folder.collect()
    assert (run.problems, run.report.probe, folder.cursor) == (["source_missing"], "", cursor)
    assert str(folder.path) in run.report.problems[0].text


def test_a_file_that_is_no_mailbox_is_a_problem(folder):
    folder.path = folder.put("mail.zip", b"PK\x03\x04" + bytes(range(256)))
    assert folder.collect().problems == ["not_mail"]


def test_mail_in_another_format_is_pointed_out(folder):
    folder.put("bill.msg", b"\xd0\xcf\x11\xe0")
    assert folder.collect().warnings == ["not_mail"]


def test_an_unreadable_file_is_a_problem_until_it_can_be_read(folder, monkeypatch):
    folder.put("a.eml", message("a"))
    locked = [folder.put("Secret subject.eml", message("b")), folder.put("old.eml", message("c", date=OLD))]
    opened = Path.open

    def refuse(path, *args, **options):  # file modes don't bind root
        if path in locked:
            raise PermissionError(13, "Permission denied")
        return opened(path, *args, **options)

    monkeypatch.setattr(Path, "open", refuse)
    run = folder.collect()
    assert (run.subjects, run.problems) == (["a"], ["source_unreadable"])
    assert "Secret subject" not in run.report.model_dump_json()
    monkeypatch.undo()
    run = folder.collect()
    assert (run.subjects, run.confirmed) == (["b"], True)


def test_odd_files_stop_nothing(folder):
    folder.put("good.eml", message("good"))
    folder.put("empty.eml", b"")
    folder.put(os.fsdecode(b"caf\xe9/noise.eml"), bytes(range(256)))
    folder.put("._good.eml", b"\x00\x05")
    (folder.path / "loop").symlink_to(folder.path)
    os.mkfifo(folder.path / "pipe.eml")
    run = folder.collect()
    assert sorted(str(e.content.withheld) for e in run.envelopes) == ["None", *[Withheld.UNREADABLE] * 2]
    assert run.confirmed
    assert run.report.model_dump_json()
