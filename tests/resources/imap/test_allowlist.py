import ssl
import time
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from imapclient import IMAPClient

from resources.imap.allowlist import Allowlist, ForbiddenCommandError
from resources.imap.connection import Connection
from resources.imap.wire import Patience

FORBIDDEN = [
    rb"a SELECT INBOX",
    rb"a UID STORE 1 +FLAGS (\Seen)",
    rb"a store 1 +FLAGS (\Seen)",
    rb"a UID COPY 1 Trash",
    rb"a UID MOVE 1 Trash",
    rb"a EXPUNGE",
    rb"a CLOSE",
    rb"a APPEND INBOX {5}",
    rb"a DELETE Bills",
    rb"a SUBSCRIBE Bills",
    rb"a AUTHENTICATE XOAUTH2",
    rb"a EXAMINE {5+}",
    rb"a UID FETCH 1 (BODY[1]<0.9>)",
    rb"a UID FETCH 1 (BODY[HEADER.FIELDS (From)])",
    rb"a UID FETCH 1 (RFC822)",
    rb"a UID FETCH 1 (FLAGS RFC822.TEXT)",
    rb"a UID FETCH 1 RFC822",
    rb"a UID FETCH 1 (BODY.PEEK[])",
    rb"a UID FETCH 1 (BODY.PEEK[]<0.9>)",
    rb"a UID FETCH 1 (BODY.PEEK[TEXT]<0.9>)",
    rb"a UID FETCH 1 (BINARY.PEEK[1]<0.9>)",
    rb"a UID FETCH 1 (BODY.PEEK[1])",
    rb"a UID FETCH 1 (BODY.PEEK[2]<0.9>)",
    rb"a UID FETCH 1:3 (BODY.PEEK[1]<0.9>)",
    rb"a UID FETCH 1:* (BODY.PEEK[1]<0.9>)",
    rb"a FETCH 1 (BODY.PEEK[1]<0.9>)",
    b'a EXAMINE "x\nb DELETE Bills\nc NOOP "',
    b"a NOOP\r\nb EXPUNGE",
]


def cleared():
    allowlist = Allowlist()
    allowlist.permit_text({1: ["1"], 2: ["1"]})
    return allowlist


@given(st.sampled_from(FORBIDDEN), st.lists(st.integers(0, 50), max_size=4))
def test_no_byte_of_a_forbidden_command_passes_however_it_is_cut(command, cuts):
    data, allowlist, passed = command + b"\r\n", cleared(), b""
    edges = [0, *sorted(cuts), len(data) + 50]
    with pytest.raises(ForbiddenCommandError):
        for start, end in pairwise(edges):
            passed += allowlist.admit(data[start:end], encrypted=True)
    assert passed in (b"", b"a NOOP\r\n")


@pytest.mark.parametrize("command", FORBIDDEN)
def test_a_forbidden_command_is_refused(command):
    with pytest.raises(ForbiddenCommandError):
        cleared().admit(command + b"\r\n", encrypted=True)


def test_text_may_be_fetched_only_until_another_folder_is_opened():
    allowlist, fetch = cleared(), b"a UID FETCH 1:2 (UID BODY.PEEK[1]<0.9>)\r\n"
    assert allowlist.admit(fetch, encrypted=True) == fetch
    allowlist.admit(b'b EXAMINE "Bills"\r\n', encrypted=True)
    with pytest.raises(ForbiddenCommandError):
        allowlist.admit(fetch, encrypted=True)


@pytest.mark.parametrize("command", [b'a LOGIN "me" "secret"\r\n', b"a AUTHENTICATE PLAIN\r\n"])
def test_no_password_passes_without_encryption(command):
    with pytest.raises(ForbiddenCommandError):
        Allowlist().admit(command, encrypted=False)


@pytest.mark.parametrize(
    ("opening", "rest"),
    [(b'a LOGIN "me" {9}\r\n', b"b EXPUNGE\r\n"), (b"a AUTHENTICATE PLAIN\r\n", b"AG1lAHNlY3JldA==\r\n")],
)
def test_a_continuation_passes_only_once_and_only_when_the_server_asked(opening, rest):
    asked, declined = Allowlist(), Allowlist()
    for allowlist in (asked, declined):
        allowlist.admit(opening, encrypted=True)
    asked.invite()
    assert asked.admit(rest, encrypted=True) == rest
    asked.invite()
    for allowlist in (asked, declined):
        with pytest.raises(ForbiddenCommandError):
            allowlist.admit(rest, encrypted=True)


def test_nothing_that_imapclient_can_be_told_to_change_reaches_the_server(account, server):
    account.deliver("Bill", attachments={"bill.pdf": b"%PDF"})
    before = server.snapshot()
    context = ssl.create_default_context(cafile=server.ca_file)
    attempts = [
        lambda client: client.select_folder("INBOX"),
        lambda client: client.add_flags([1], ["\\Seen"]),
        lambda client: client.fetch([1], ["RFC822"]),
        lambda client: client.fetch([1], ["BODY.PEEK[2]<0.99>"]),
        lambda client: client.move([1], "Trash"),
        lambda client: client.append("INBOX", b"Subject: x\r\n\r\n"),
        lambda client: client.multiappend("INBOX", ["Subject: é\r\n\r\n".encode()]),
        IMAPClient.expunge,
        IMAPClient.close_folder,
    ]
    for attempt in attempts:
        connection = Connection(server.host, server.port, context, Patience(30, time.monotonic() + 60))
        connection.log_in(server.user, server.password)
        connection.examine(b"INBOX")
        with pytest.raises(ForbiddenCommandError):
            attempt(connection._client)
        connection.close(politely=False)
    assert server.verbs() <= {"EXAMINE", "CAPABILITY"}
    assert server.snapshot() == before
