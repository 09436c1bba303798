import os
import sys
from pathlib import Path

import pytest

from resources.mail.mail_intake import MailIntake, folder_role
from resources.mail.mime import parse_message
from rules.email.envelope import Attachment, FolderRole, MailLocator, Withheld
from rules.email.guards import secret_breach, work_breach
from tests.support.imap_account import NOW
from tests.support.mail_folders import MailFolder
from tests.support.messages import OPERATOR, message

WORK = {"domains": ["corp.example"], "addresses": ["boss@freemail.example"], "terms": ["Project Falcon"]}
FRIEND, COLLEAGUE = "sam@friends.example", "Kim Lee <kim@mail.corp.example>"


class Door:
    """Offers messages as the IMAP reader does: the header first, and the body only if it is wanted."""

    def __init__(self, root):
        self.folder = MailFolder(root, work=WORK)
        self.intake = self.folder.intake()
        self.mail = MailIntake(self.folder.assignment(), self.intake)
        self._keys = map(str, range(1000))

    def offer(self, data, role=FolderRole.MAIL):
        raw, key = parse_message(data), next(self._keys)
        wanted = self.mail.wants(raw.header, len(data), key, role)
        if wanted:
            self.mail.take(raw, key, MailLocator(mailbox=role, role=role, file=f"{key} Merger.eml"))
        assert self.intake.located([key])
        return wanted

    def only(self):
        [envelope] = self.folder.envelopes()
        assert work_breach(envelope, self.folder.settings) is None
        assert secret_breach(envelope) is None
        return envelope

    @property
    def written(self):
        return (self.folder.stored.getvalue() + self.folder.sightings.getvalue()).lower()


@pytest.fixture
def door(tmp_path):
    return Door(tmp_path)


def test_a_second_copy_needs_no_body(door):
    assert [door.offer(message()), door.offer(message())] == [True, False]
    assert door.intake.counts == {"stored": 1, "duplicate": 1}


@pytest.mark.parametrize(
    ("message_id", "second"), [(None, "Pay $20"), ("<reused@energy.example>", "Pay $200")]
)
def test_look_alikes_are_both_kept(door, message_id, second):
    for text in ("Pay $10", second):
        door.offer(message(text=text, headers={"Message-ID": message_id}))
    assert door.intake.counts == {"stored": 2}


def test_mail_rescued_from_junk_is_stored_again_but_binned_mail_is_not(door):
    roles = (FolderRole.JUNK, FolderRole.MAIL, FolderRole.TRASH)
    assert [door.offer(message(), role) for role in roles] == [True, True, False]
    assert len({envelope.source_id for envelope in door.folder.envelopes()}) == 1


def test_an_unreadable_copy_does_not_stand_for_a_readable_one(door):
    data = message()
    header = parse_message(data).header
    door.mail.wants(header, len(data), "broken", FolderRole.MAIL)
    door.mail.take_unreadable(header, "broken", MailLocator(mailbox="INBOX", uid=1), NOW)
    assert door.offer(data)
    assert [e.content.withheld for e in door.folder.envelopes()] == [Withheld.UNREADABLE, None]


def test_unreadable_messages_without_headers_stay_apart(door):
    for uid in (1, 2):
        door.mail.take_unreadable(b"", str(uid), MailLocator(mailbox="INBOX", uid=uid), None)
    assert door.intake.counts == {"stored": 2}


def test_a_sender_is_known_from_earlier_mail_or_from_being_written_to_but_not_from_junk(door):
    door.offer(message("junk"), FolderRole.JUNK)
    door.offer(message("first"))
    door.offer(message("second"))
    door.offer(message("out", sender=OPERATOR, to=FRIEND), FolderRole.SENT)
    door.offer(message("reply", sender=FRIEND))
    assert [e.content.subject for e in door.folder.envelopes() if e.known_sender] == ["second", "reply"]


@pytest.mark.parametrize(
    "people",
    [
        {"sender": COLLEAGUE},
        {"sender": "Boss+x@freemail.example"},
        {"sender": COLLEAGUE, "to": ["alias@example.org", "al@corp.example"]},
        {"sender": OPERATOR, "to": COLLEAGUE},
        {"sender": "sales@vendor.example", "to": "me@corp.example"},
    ],
)
def test_work_mail_is_counted_once_and_leaves_nothing(door, people):
    data = message("Merger", **people)
    assert [door.offer(data), door.offer(data)] == [False, False]
    door.mail.take(parse_message(data), "unasked", MailLocator(mailbox="INBOX"))
    door.mail.take_unreadable(data, "broken", MailLocator(mailbox="INBOX"), NOW)
    assert door.intake.counts == {"work": 1, "duplicate": 3}
    assert door.folder.envelopes() == []
    assert "merger" not in door.written


@pytest.mark.parametrize(
    "fields",
    [
        {"sender": COLLEAGUE, "to": [OPERATOR, FRIEND]},
        {"sender": FRIEND, "headers": {"Cc": COLLEAGUE, "References": "<1@corp.example>"}},
        {"sender": "list@groups.example", "headers": {"Reply-To": COLLEAGUE}},
        {"text": f"Look\n\n---- Forwarded ----\nFrom: {COLLEAGUE}\n\nMerger"},
        {"text": "Ha\n\nOn Monday, Kim <\nkim@corp.example> wrote:\n> Merger"},
        {"text": "Am Montag schrieb Kim <kim@corp.example>:\n> Merger"},
        {"text": "How is project\nfalcon going? Merger?"},
    ],
)
def test_a_mixed_thread_keeps_only_its_personal_correspondents(door, fields):
    door.offer(message("Merger", attachments={"merger.pdf": b"x"}, **fields))
    assert door.only().content.withheld is Withheld.MIXED_WORK
    assert not [word for word in ("merger", "corp.example", "kim", "falcon") if word in door.written]


@pytest.mark.parametrize(
    "fields",
    [
        {"sender": "a@notcorp.example"},
        {"sender": "a@corp.example.net"},
        {"text": "Your recovery address is me@corp.example."},
        {"text": "Project Falconry meets today."},
    ],
)
def test_mail_that_only_resembles_work_is_kept(door, fields):
    door.offer(message(**fields))
    assert door.only().content.withheld is None


def test_no_field_keeps_a_secret(door):
    door.offer(
        message(
            "482913 is your login code",
            "Card 4111 1111 1111 1111. https://a.example/t0ken",
            sender='"www.a.example/t0ken" <a@b.example>',
            headers={"List-Unsubscribe": "<https://a.example/t0ken>, <mailto:t0ken@a.example>"},
            attachments={"statement_4111111111111111.pdf": b"x"},
        )
    )
    assert door.only().content.list_headers == {"List-Unsubscribe": "<[link]>, <[link]>"}
    assert not [secret for secret in ("482913", "t0ken", "41111111", "4111 ") if secret in door.written]


def test_an_account_matches_within_a_home_and_the_id_holds_across_homes(tmp_path):
    here, there = Door(tmp_path / "a"), Door(tmp_path / "b")
    for door in (here, there):
        door.offer(message(text="Pay DE89 3704 0044 0532 0130 00"))
    here.offer(message(text="IBAN DE89370400440532013000"))
    (first, second), other = here.folder.envelopes(), there.only()
    assert first.content.accounts == second.content.accounts != other.content.accounts
    assert first.content.accounts[0].last_four == "3000"
    assert first.source_id == other.source_id


def test_identity_mail_keeps_its_dates_and_no_body(door):
    text = "Dear Zebedee, born 12 March 1985: passport number N1234567 expires on 20 August 2026."
    door.offer(message("Passport renewal N1234567 (12/03/1985)", text, attachments={"N1234567.pdf": b"x"}))
    envelope = door.only()
    assert (envelope.content.withheld, envelope.content.text) == (Withheld.IDENTITY, "")
    assert "identity" in envelope.sensitivity
    assert [str(each.date) for each in envelope.content.identity.dates] == ["2026-08-20"]
    assert not [word for word in ("zebedee", "1234567", "/1985", "1985-") if word in door.written]


@pytest.mark.parametrize(
    "fault",
    [
        {"text": "See https://a.example/reset"},
        {"subject": "Your code is 482913"},
        {"sender_name": "Password: hunter22"},
        {"list_headers": {"List-Post": "<mailto:a@b.example>"}},
        {"attachment_references": (Attachment(filename="4111111111111111.pdf", mime_type=""),)},
        {"withheld": Withheld.IDENTITY},
    ],
)
def test_the_secret_guard_catches_a_planted_leak_without_quoting_it(door, fault):
    door.offer(message())
    envelope = door.only()
    reason = secret_breach(envelope.model_copy(update={"content": envelope.content.model_copy(update=fault)}))
    assert reason.replace(" ", "").replace("'", "").replace("-", "").isalpha()


@pytest.mark.parametrize(
    "fault",
    [
        {"sender": "kim@corp.example"},
        {"cc": ("boss@freemail.example",)},
        {"subject": "project falcon"},
        {"text": "> From: kim@corp.example"},
        {"withheld": Withheld.MIXED_WORK},
    ],
)
def test_the_work_guard_catches_a_planted_leak(door, fault):
    door.offer(message())
    envelope = door.only()
    planted = envelope.model_copy(update={"content": envelope.content.model_copy(update=fault)})
    assert work_breach(planted, door.folder.settings)


@pytest.mark.parametrize(
    ("name", "flags", "role"),
    [
        ("Whatever", [b"\\HasNoChildren", b"\\Junk"], FolderRole.JUNK),
        ("[Gmail]/Sent Mail", [], FolderRole.SENT),
        ("INBOX.Entwürfe", [], FolderRole.DRAFTS),
        ("Éléments supprimés", [], FolderRole.TRASH),
        ("Correo no deseado", [], FolderRole.JUNK),
        ("Junk E-mail", [], FolderRole.JUNK),
        ("Trash/Old project", [], FolderRole.TRASH),
        ("Contracts/Drafts", [], FolderRole.MAIL),
        ("Sentinel", [], FolderRole.MAIL),
    ],
)
def test_a_folder_gets_its_role_from_its_flag_or_its_usual_name(name, flags, role):
    assert folder_role(name, flags) is role


def numbered(count):
    """Each sender writes twice, and now and then a message comes again."""
    template = message(
        "Note NUMBER", sender="sWRITER@shop.example", headers={"Message-ID": "<NUMBER@x.example>"}
    )
    for place in range(count):
        number = place - 3 if place in (380, 660) else place
        yield template.replace(b"NUMBER", b"%d" % number).replace(b"WRITER", b"%d" % (number // 2))


def offer_all(door, messages):
    for key, data in enumerate(messages):
        raw = parse_message(data)
        if door.mail.wants(raw.header, len(data), str(key), FolderRole.MAIL):
            door.mail.take(raw, str(key), MailLocator(mailbox="INBOX", uid=key))
            yield key


def test_mail_taken_in_bulk_is_stored_as_if_one_by_one(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    single, bulk = Door(tmp_path / "single"), Door(tmp_path / "bulk")
    fetched = list(offer_all(single, numbered(700)))
    with bulk.mail.in_bulk():
        assert list(offer_all(bulk, numbered(700))) == fetched
    assert bulk.intake.counts == {"stored": 698, "duplicate": 2}
    assert bulk.folder.stored.getvalue() == single.folder.stored.getvalue()


def test_mail_taken_in_bulk_is_kept_when_the_reader_then_fails(door):
    with pytest.raises(ConnectionError), door.mail.in_bulk():
        list(offer_all(door, numbered(360)))
        raise ConnectionError
    assert door.intake.counts == {"stored": 360}


def test_each_folder_of_a_visit_is_stored_by_its_end_and_they_share_their_workers(door, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    fork, workers = os.fork, []
    monkeypatch.setattr(os, "fork", lambda: workers.append(fork()) or workers[-1])
    messages = list(numbered(1300))
    with door.mail.in_bulk():
        for end in (650, 1300):
            with door.mail.in_bulk():
                list(offer_all(door, messages[end - 650 : end]))
            assert door.intake.counts.total() == end
    assert len(workers) == (2 if sys.platform == "linux" else 0)
    assert not any(Path(f"/proc/{pid}").exists() for pid in workers)
