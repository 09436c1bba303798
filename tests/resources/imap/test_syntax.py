from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resources.imap import syntax
from resources.imap.body_structure import mime_tree
from resources.mail.mime import parse_message
from resources.mail.structure import attachments, text_parts
from tests.support.imap_account import NOW
from tests.support.messages import message

VALUES = st.recursive(st.none() | st.binary(max_size=12), lambda inner: st.lists(inner, max_size=9))


def pieces(values):
    """As imaplib would file the values, with awkward strings as literals."""
    filed, line = [], b""

    def write(value):
        nonlocal line
        if isinstance(value, list):
            line += b"("
            for each in value:
                write(each)
            line += b") "
        elif value is None or syntax.is_quotable(value):
            line += b"NIL " if value is None else syntax.quoted(value) + b" "
        else:
            filed.append((line + b"{%d}" % len(value), value))
            line = b" "

    for value in values:
        write(value)
    return [*filed, line]


@given(st.lists(VALUES, max_size=4))
def test_any_value_survives_the_wire(values):
    assert syntax.parse(pieces(values)) == values


@given(
    st.lists(st.sampled_from([b"(", b")", b'"', b"\\", b" ", b"1", b"UID", b"NIL", b"BODY[", b"]"])), VALUES
)
def test_nonsense_never_raises(tokens, value):
    assert all(uid > 0 for _, uid, _ in syntax.fetched([b"1 (" + b"".join(tokens)]))
    tree = mime_tree(value)
    assert tree is None or isinstance(text_parts(tree), list)


@given(st.sets(st.integers(1, 40) | st.integers(1, 2**32 - 1)), st.integers(1, 9))
def test_batches_name_each_uid_once(uids, size):
    named = []
    for batch in syntax.uid_batches(uids, size):
        assert len(batch) <= size
        for run in syntax.uid_set(batch).split(","):
            ends = [int(end) for end in run.split(":")]
            named += range(ends[0], ends[-1] + 1)
    assert named == sorted(uids)


@pytest.mark.parametrize("steps", [(0,), (0, 1), (0, 1, 2)])
def test_scattered_uids_never_make_a_line_that_a_server_may_refuse(steps):
    uids = [4_000_000_000 + 5 * n + step for n in range(3000) for step in steps]
    assert max(len(syntax.uid_set(batch)) for batch in syntax.uid_batches(uids, 5000)) < 7500


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (b" 1-Jan-2026 00:30:00 +1030", datetime(2025, 12, 31, 14, tzinfo=UTC)),
        (b"31-dec-2025 23:00:00 -0100", datetime(2026, 1, 1, tzinfo=UTC)),
        (b"00-Jan-0000 00:00:00 +0000", None),
        (b"01-Jan-0001 00:00:00 +0100", None),
        (None, None),
    ],
)
def test_an_internal_date_is_an_instant_or_nothing(text, expected):
    assert syntax.instant(text) == expected


def test_fields_are_found_in_any_order_case_or_echo():
    response = [(b'7 (body[HEADER.FIELDS ("FROM" "TO")] {3}', b"a)b"), b' BODY[1.2]<0> "x" uid 9)']
    assert list(syntax.fetched(response)) == [
        (7, 9, {"BODY[HEADER.FIELDS]": b"a)b", "BODY[1.2]": b"x", "UID": b"9"})
    ]


def test_an_attached_message_described_as_a_plain_file_is_a_file():
    text = b'("TEXT" "PLAIN" NIL NIL NIL "7BIT" 5 1)'
    attached = b'("MESSAGE" "RFC822" NIL NIL NIL "7BIT" 90 NIL ("ATTACHMENT" ("FILENAME" "a.eml")) NIL)'
    root = mime_tree(syntax.parse([b"(" + text + attached + b' "MIXED")'])[0])
    assert [part.number for part in text_parts(root)] == ["1"]
    assert [part.disposition_params for part in attachments(root)] == [{"filename": "a.eml"}]


def forwarded(inner):
    head = b"From: a@b.example\r\nSubject: Fwd\r\nMIME-Version: 1.0\r\n"
    head += b"Content-Type: multipart/mixed; boundary=out%d\r\n\r\n" % len(inner)
    line = b"--out%d" % len(inner)
    return (
        head
        + line
        + b"\r\n\r\nSee below.\r\n"
        + line
        + b"\r\nContent-Type: message/rfc822\r\n\r\n"
        + inner
        + b"\r\n"
        + line
        + b"--\r\n"
    )


@pytest.mark.parametrize(
    "inner",
    [
        message("Bill", "Pay the plumber."),
        message("Bill", None, html="<p>Pay the plumber.</p>", attachments={'ré"sumé.pdf': b"%PDF"}),
        forwarded(message("Bill", "Pay the plumber.", html="<p>Pay the plumber.</p>")),
    ],
    ids=["plain", "html with a file", "forwarded twice"],
)
def test_a_forwarded_message_is_read_whole_with_the_sections_that_a_file_gives(account, server, inner):
    raw = forwarded(inner)
    server.deliver(raw, received=NOW)
    (envelope,) = account.collect().envelopes
    assert "Pay the plumber." in envelope.content.text
    (fetch,) = [command for command in server.commands() if "<0." in command]
    sections = [item.partition("[")[2].partition("]")[0] for item in fetch.split()[4:]]
    assert sections == [part.number for part in text_parts(parse_message(raw).root)]
