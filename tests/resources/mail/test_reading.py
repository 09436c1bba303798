import base64
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resources.mail.eml import read_eml
from resources.mail.headers import parse_date, read_headers
from resources.mail.html_text import html_text
from resources.mail.mime import parse_message
from resources.mail.normalizer import MAX_TEXT, Normalizer, Origin
from resources.mail.structure import text_parts
from rules.email.envelope import MailEnvelope, MailLocator, Withheld
from rules.email.guards import secret_breach
from rules.errors import InputError
from rules.records.settings import Settings
from tests.support.dovecot import Dovecot
from tests.support.imap_account import DAY, NOW, Account
from tests.support.mail_folders import MailFolder, as_mbox
from tests.support.messages import message
from tests.support.shared_data import shared_data

NORMALIZER = Normalizer(Settings(timezone="Australia/Sydney"), Origin("test", "", "", NOW))
HEAD = b"From: a@b.example\nDate: Tue, 28 Jul 2026 09:00:00 +0000\n"


def normalized(data):
    raw = parse_message(data)
    return NORMALIZER.envelope(raw, read_headers(raw.header, raw.root), MailLocator(mailbox="INBOX"), False)


def part(kind, body, *fields):
    return b"\n".join([b"Content-Type: " + kind, *fields, b"", body])


def multipart(kind, *parts, boundary=b"b"):
    body = b"".join(b"--%b\n%b\n" % (boundary, each) for each in parts) + b"--%b--\n" % boundary
    return part(b'multipart/%b; boundary="%b"' % (kind, boundary), body)


def invitation(*lines):
    body = b"\n".join([b"BEGIN:VCALENDAR", b"BEGIN:VEVENT", *lines, b"END:VEVENT", b"END:VCALENDAR"])
    return part(b"text/calendar", body)


PLAIN, BASE64 = b"text/plain", b"Content-Transfer-Encoding: base64"
PDF = part(b"application/pdf; name=bill.pdf", b"JVBERg==", BASE64)
RUSSIAN = "Пожалуйста, оплатите счёт за электричество до конца месяца."
BODIES = {
    "utf-8 called latin-1": (part(PLAIN + b"; charset=iso-8859-1", "Größe".encode()), "Größe"),
    "latin-1 called utf-8": (part(PLAIN + b"; charset=utf-8", b"Gr\xf6\xdfe 5 \x80"), "Größe 5 €"),
    "unknown charset": (part(PLAIN + b"; charset=x-what", b"caf\xe9"), "café"),
    "a codec that is no charset": (part(PLAIN + b"; charset=zlib", b"caf\xe9"), "café"),
    "no charset": (part(PLAIN, RUSSIAN.encode("cp1251")), RUSSIAN),
    "prefixed charset": (part(PLAIN + b"; charset=X-GBK", "账单".encode("gbk")), "账单"),
    "utf-16": (part(PLAIN, base64.b64encode("Pay €5".encode("utf-16")), BASE64), "Pay €5"),
    "base64 without padding": (part(PLAIN, b"UGF5IG5vdw", BASE64), "Pay now"),
    "base64 with a footer": (
        part(PLAIN, b"UGF5IGl0IGJ5IEZyaWRheQ==\n\nThe list", BASE64),
        "Pay it by Friday\nThe list",
    ),
    "only called base64": (part(PLAIN, b"Pay it by Friday.", BASE64), "Pay it by Friday."),
    "misspelt encoding": (
        part(PLAIN, b"caf=E9 a= \nu lait", b"Content-Transfer-Encoding: Quoted Printable;"),
        "café au lait",
    ),
    "flowed": (
        part(PLAIN + b"; format=flowed", b"Pay by 31 \nJuly.\n> old \n> words\n-- \nAl"),
        "Pay by 31 July.\n> old words\n--\nAl",
    ),
    "invisible characters": (
        part(PLAIN, "o\u200bver\u00addue\x1b[32m\x1b\u202e\u00a0now".encode()),
        "overdue now",
    ),
    "meta charset": (part(b"text/html", b'<meta charset="koi8-r"><p>\xc4\xc1'), "да"),
    "stub beside html": (
        multipart(b"alternative", part(PLAIN, b""), part(b"text/html", b"<p>Pay $5")),
        "Pay $5",
    ),
    "same words twice": (
        multipart(b"alternative", part(PLAIN, b"Pay $5"), part(b"text/html", b"<b>Pay</b> $5")),
        "Pay $5",
    ),
    "text around a file": (multipart(b"mixed", part(PLAIN, b"one"), PDF, part(PLAIN, b"two")), "one\n\ntwo"),
    "text file": (multipart(b"mixed", part(PLAIN, b"one"), part(PLAIN + b"; name=a.txt", b"two")), "one"),
    "forward": (
        multipart(
            b"mixed",
            b"\nsee",
            part(b"message/rfc822", b"Subject: Bill\n" + multipart(b"mixed", b"\nPay", PDF, boundary=b"b2")),
        ),
        "see\n\n---------- Forwarded message ----------\nSubject: Bill\n\nPay",
    ),
    "unclosed": (multipart(b"mixed", b"\none", b"\ntwo").removesuffix(b"--b--\n"), "one\n\ntwo"),
    "invitation": (
        invitation(b"SUMMARY:Dentist", b"DTSTART:20260730T230000Z"),
        "Event: Dentist\nStarts on 31 July 2026 at 09:00",
    ),
    "cancellation": (
        invitation(b"SUMMARY:Dentist", b"STATUS:CANCELLED", b"DTSTART;VALUE=DATE:20260731"),
        "Cancelled event: Dentist\nWas to start on 31 July 2026",
    ),
    "uuencoded file": (b"\nsee\nbegin 644 a.pdf\n#86)C\n`\nend\nbye", "see\n\nbye"),
}


@pytest.mark.parametrize(("body", "text"), BODIES.values(), ids=BODIES)
def test_odd_bodies_are_read(body, text):
    assert normalized(HEAD + body).content.text == text


def test_a_file_whose_boundary_is_misdeclared_is_still_read():
    content = normalized(
        HEAD + multipart(b"mixed", part(PLAIN, b"Pay"), PDF).replace(b'"b"', b"other")
    ).content
    assert (content.text, len(content.attachment_references)) == ("Pay", 1)


@pytest.mark.parametrize(
    ("field", "subject"),
    [
        (b"=?utf-8?B?R3LD?=\n =?UTF-8?B?tsOfZQ?= 5", "Größe 5"),
        (b"=?iso-8859-1?Q?caf=E9 au lait?=", "café au lait"),
        (b"Re:=?x-none?q?caf=C3=A9?=!", "Re:café!"),
        (b"=?utf-8*en?Q?Due?_Yes=21?=", "Due? Yes!"),
        (b"=?utf-8?Q?never_closed", "never closed"),
        (b"=?utf-8?Q??= =?utf-8?Q?=41?=", "A"),
        (b"Gr\xf6\xdfe", "Größe"),
        ("Größe".encode(), "Größe"),
        (b"one\n\ttwo =?utf-8?Q?a=0D=0Ab?=", "one two a b"),
    ],
)
def test_odd_subjects_are_decoded(field, subject):
    assert normalized(HEAD + b"a stray line\nSubject : " + field + b"\n\nx").content.subject == subject


@pytest.mark.parametrize(
    ("field", "address", "name"),
    [
        (b'"Doe, Al \\"A\\"" <Al@B.example>', "al@b.example", 'Doe, Al "A'),
        (b'"bank@bank.example" <thief@b.example>', "thief@b.example", "bank@bank.example"),
        (b"bank@bank.example <thief@b.example>", "thief@b.example", "bank@bank.example"),
        (b"al@b.example (Al)", "al@b.example", "Al"),
        (b"Doe, Al <al(home)@b.example>", "al@b.example", "Doe, Al"),
        (b"=?utf-8?Q?Ren=C3=A9?= <r@b.example>", "r@b.example", "René"),
        (b"Mail Delivery System <>", "", "Mail Delivery System"),
    ],
)
def test_the_sender_is_the_real_address(field, address, name):
    content = normalized(b"From: " + field + b"\nTo: undisclosed-recipients:;\n\nx").content
    assert (content.sender, content.sender_name, content.to) == (address, name, ())


@pytest.mark.parametrize(
    "text",
    [
        "Tue, 28 Jul 2026 11:00:00 +0200 (CEST)",
        "28 Jul 26 05:00 EDT",
        "Di., 28 Jul 2026 11.00.00 +02:00",
        "Tue, 28 Jul 2026 11:00:00 GMT+0200",
        "Tue Jul 28 09:00:00 2026",
        "2026-07-28T09:00:00Z",
    ],
)
def test_odd_dates_are_read(text):
    assert parse_date(text) == datetime(2026, 7, 28, 9, tzinfo=UTC)


@pytest.mark.parametrize("text", ["", "soon", "31 Feb 2026 09:00 +0000", "1 Jan 1970 00:00:00 +0000"])
def test_an_unusable_date_is_none(text):
    assert parse_date(text) is None


@pytest.mark.parametrize(
    ("naming", "name"),
    [
        (b"filename*=iso-8859-1'de'Geb%FChr.pdf", "Gebühr.pdf"),
        (b"filename*1*=%BChr.pdf; filename*0*=utf-8''Geb%C3", "Gebühr.pdf"),
        (b'filename*0="=?utf-8?Q?Geb=C3"; filename*1="=BChr.pdf?="', "Gebühr.pdf"),
        (b"filename=my July bill.pdf; size=4", "my July bill.pdf"),
        (b'filename="a;b.pdf"', "a;b.pdf"),
    ],
)
def test_odd_file_names_are_decoded(naming, name):
    file = part(b"application/pdf", b"x", b"Content-Disposition: attachment; " + naming)
    [reference] = normalized(HEAD + multipart(b"mixed", b"\nsee", file)).content.attachment_references
    assert (reference.filename, reference.provider_locator) == (name, "INBOX/2")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            "<table><tr><td><p>Amount due</p><td><div>$<b>84</b>.20</div><tr><th>By<td>31 July",
            "Amount due $84.20\nBy 31 July",
        ),
        ("<title>t</title><style>p{}</style><script>x</script>a<br>b\n c<!-- d -->", "a\nb c"),
        ('a<div style="DISPLAY: none"><p hidden>b</p></div><i style="font-size:0">c</i><i hidden>d</i>', "a"),
        ('<div style="max-height:0;overflow:hidden">a</div><p style="opacity:0.9;line-height:0">b', "b"),
        ('<div style="font-size:0px"><p style="font-size:14px">seen</p></div>', "seen"),
        ("new<blockquote>old<br>words</blockquote>", "new\n> old\n> words"),
        ("<pre>a\nb</pre><dl><dt>Due<dd>31 July</dl>", "a\nb\n\nDue 31 July"),
        ("<div>" * 4000 + "deep", "deep"),
        ('a<SVG><text>b</text></SVG><select><option>c</select><i style="display\n:\xa0none">d</i>', "a"),
        ("<font><script>x</script><frameset>", ""),
        ('<style>p{}\n.x, div.PreHeader {display:none}</style><div class="a PreHeader">Pay $1</div>b', "b"),
        ('<style>.wide,.preheader a{display:none}</style><p class="wide">a<p class="preheader">b', "a\n\nb"),
    ],
    ids=[
        "rows",
        "code",
        "hidden",
        "clipped",
        "wrapper",
        "quote",
        "pre",
        "deep",
        "widgets",
        "frames",
        "teaser",
        "other classes",
    ],
)
def test_html_reads_as_it_looks(html, text):
    assert html_text(html) == text


def test_html_is_fetched_only_when_the_plain_part_may_be_a_stub():
    def fetched(text):
        raw = parse_message(message(text=text, html="<p>Pay", attachments={"a.txt": b"x"}))
        return [each.number for each in text_parts(raw.root)]

    assert fetched("View this in a browser.") == ["1.1", "1.2"]
    assert fetched("A whole letter.\n" * 200) == ["1.1"]


def test_long_text_is_cut_and_says_so():
    assert not normalized(message()).content.text_cut
    content = normalized(message(text="Größe und mehr\n" * 20_000)).content
    assert content.text_cut
    assert MAX_TEXT - 200 < len(content.text) <= MAX_TEXT
    assert set(content.text.split("\n")) == {"Größe und mehr"}


def nested(depth):
    body = part(PLAIN, b"core")
    for level in range(depth):
        body = multipart(b"mixed", body, boundary=b"n%dx" % level)
    return body


@pytest.mark.parametrize("body", [part(PLAIN, bytes(range(32)) * 9), nested(1500)], ids=["binary", "deep"])
def test_what_cannot_be_read_keeps_its_headers(body):
    content = normalized(HEAD + b"Subject: Bill\n" + body).content
    assert (content.withheld, content.subject, content.sender) == (Withheld.UNREADABLE, "Bill", "a@b.example")


def crowded(count, *first, filler=b"image/png"):
    return multipart(b"mixed", *first, *[part(filler, b"")] * count, part(PLAIN, b"core"))


HELLO, FORWARD = part(PLAIN, b"Hello"), b"Content-Type: message/rfc822\n\nFrom: c@d.example\n"
AT_THE_LIMITS = {  # the body; then the text that is kept, whether it is cut, and whether it is unreadable
    "just shallow enough": (multipart(b"mixed", HELLO, nested(49)), "Hello\n\ncore", False, False),
    "just few enough": (crowded(1997, HELLO), "Hello\n\ncore", False, False),
    "partly too deep": (multipart(b"mixed", HELLO, nested(50)), "Hello", True, False),
    "partly too late": (crowded(1998, HELLO), "Hello", True, False),
    "all too deep": (nested(51), "", False, True),
    "all too late": (crowded(1999), "", False, True),
    "after blank parts": (crowded(24, filler=PLAIN), "", False, True),
    "forwarded too often": (FORWARD * 51 + HELLO, "", False, True),
}


def test_parts_past_a_limit_are_never_dropped_without_a_word(tmp_path):
    saved = MailFolder(tmp_path / "saved")
    with Dovecot() as server:
        for name, (body, *_) in AT_THE_LIMITS.items():
            raw = HEAD + f"Subject: {name}\n".encode() + body
            server.deliver(raw, received=NOW - DAY)
            saved.put(f"{name}.eml", raw)
        by_imap = Account(server, tmp_path / "imap").collect()
    for run in (by_imap, saved.collect()):
        contents = (each.content for each in run.envelopes)
        read = {c.subject: (c.text, c.text_cut, c.withheld is Withheld.UNREADABLE) for c in contents}
        assert read == {name: case[1:] for name, case in AT_THE_LIMITS.items()}


def test_a_message_whose_only_text_is_past_the_limit_is_for_review(installation, tmp_path):
    (tmp_path / "late.eml").write_bytes(HEAD + b"Subject: Hello\n" + crowded(1999))
    judged = json.loads(installation.cos("triage", tmp_path / "late.eml", "--json").stdout)
    assert (judged["visibility"], judged["reasons"]) == ("review", ["unreadable_message"])


@settings(max_examples=200)
@given(
    st.sampled_from(sorted(BODIES)),
    st.lists(st.tuples(st.integers(0, 400), st.binary(max_size=6)), max_size=6),
)
def test_damaged_mail_never_raises_and_can_always_be_stored(name, edits):
    data = HEAD + b"Subject: =?utf-8?Q?a?=\nTo: Al <a@b>\n" + BODIES[name][0]
    for position, noise in edits:
        data = data[:position] + noise + data[position + 2 :]
    envelope = normalized(data)
    assert MailEnvelope.model_validate_json(envelope.model_dump_json()) == envelope
    assert secret_breach(envelope) is None


def test_one_message_is_the_same_by_every_route(tmp_path):
    # Dovecot reports an encoding that it can't parse as 7bit, so that one can't be the same.
    bodies = [body for name, (body, _) in BODIES.items() if name != "misspelt encoding"]
    bodies += [nested(20), b"\nFrom here\n" + b"long line\n" * 12_000]
    # Lengths on both sides of the point where a plain part stops counting as a stub.
    bodies += [
        multipart(b"alternative", part(PLAIN, b"a\n" * lines), part(b"text/html", b"<p>Pay $5"))
        for lines in (499, 500, 501)
    ]
    mail = [HEAD + b"Subject: %d\n" % number + body for number, body in enumerate(bodies)]

    def read(run):
        return {e.content.subject: (e.source_id, e.content.text, e.content.text_cut) for e in run.envelopes}

    with Dovecot() as server:
        for raw in mail:
            server.deliver(raw, received=NOW - DAY)
        by_imap = read(Account(server, tmp_path / "imap").collect())
    assert len(by_imap) == len(mail)
    maildir, saved, box = (MailFolder(tmp_path / name) for name in ("maildir", "saved", "box"))
    box.put("Inbox", as_mbox(*mail))
    for number, raw in enumerate(mail):
        maildir.put(f"cur/{number}", raw)
        saved.put(f"{number}.eml", b"\xef\xbb\xbf" + raw.replace(b"\n", b"\r\n"))
    for folder in (maildir, saved, box):
        assert read(folder.collect()) == by_imap


def test_a_saved_message_is_redacted_but_not_withheld(tmp_path):
    path = tmp_path / "a.eml"
    path.write_bytes(
        message("Passport", "Passport number N1234567 is ready.", sender="a@corp.example", to="x@y.z")
    )
    content = read_eml(
        path, Settings(addresses=["me@example.org"], work={"domains": ["corp.example"]})
    ).content
    assert (content.text, content.withheld, content.to_operator) == (
        "Passport number [id] is ready.",
        None,
        True,
    )
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("data", [None, b"", b"Just some notes.\n", b"%PDF-1.7\n\x00\x01", b"name: value\n"])
def test_a_file_that_is_no_message_is_refused(tmp_path, data):
    if data is not None:
        (tmp_path / "a.eml").write_bytes(data)
    with pytest.raises(InputError, match=r"\.eml file"):
        read_eml(tmp_path / "a.eml", Settings())


def test_mail_from_other_projects_fixtures_is_read():
    folder = shared_data("odd-mail")
    for case in map(json.loads, (folder / "expected.jsonl").read_text().splitlines()):
        content = read_eml(folder / case["file"], Settings()).content
        names = [file.filename for file in content.attachment_references]
        assert content.withheld is None
        assert content.subject == case.get("subject", content.subject)
        assert case.get("text_has", "") in content.text
        assert names == case.get("attachments", names)
