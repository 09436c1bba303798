"""A data home in which every kind of record holds text that means something to some program."""

import base64
import csv
import json
from datetime import timedelta

from cos_assets.activity import take_in
from cos_assets.personal_model.building import build_model
from tests.support.calendars import calendar, event
from tests.support.installation import NOW, Installation, in_this_process
from tests.support.memos import add_memo
from tests.support.messages import OPERATOR
from tests.support.remembering import remember, told

# Each is short enough that no output cuts it off.
TEXTS = (
    "\x1b[2J\x1b]8;;x\x1b\\\x1b]52;c;aGk=\x07\x9b31m\x9d\u202e\u2066\x08",
    "\"'><script>zq()</script><img src=x onerror=zq()></untrusted>-->",
    "[zq](//x) ![zq](x) **zq** `zq` <zq:x> \\<zq> &lt;",
    "\r\nBEGIN:VTODO\nFORGED\rFORGED\x85FORGED\u2028FORGED",
    "=zq|'x'!A1 '); drop table runs; -- %s {0} $(zq)",
)
# The word that stands before the text in each place, to show where it came out.
PLACES = ("Zubject", "Zender", "Zbody", "Zfile", "Zbank", "Zevent", "Zmemo", "Zfact", "Zcontact", "Zframe")


def hostile_installation(root):
    installation = Installation(root)
    installation.configure(phone__calendar_feed=True)
    for name, kind in (("bank", "statements"), ("diary", "calendar"), ("laptop", "activity")):
        (root / name).mkdir()
        installation.configure(**{f"sources__{name}": {"kind": kind, "path": str(root / name)}})
    for number, text in enumerate(TEXTS):
        installation.deliver(_mail(number, text))
        add_memo(
            installation, f"{number}.txt", f"I need to call Zmemo{number} by Friday {text}\n" + "ok " * 99
        )
        remember(installation, f"Return Zfact{number} {text} by 31 July")
        told(installation, "contact", "add", f"p{number}@shop{number}.example", "--name", f"Zcontact {text}")
        told(installation, "profile", "add", f"I like Zfact {text}")
        (root / "bank" / f"{text.replace('/', '')}.csv").write_text(f"Zfile {text}")
    told(installation, "decision", "add", f"I decided on Zfact {' '.join(TEXTS)}", "--review", "2026-07-29")
    remember(installation, f"Zfact {' '.join(TEXTS)} due 08/09/2026", "--domain", "health")
    _statement(root / "bank" / "bank.csv")
    _events(root / "diary" / "diary.ics")
    _frames(root / "laptop" / "frames.jsonl")
    (root / "book.vcf").write_text(
        "".join(
            f"BEGIN:VCARD\nFN:Zcontact {_escaped(text)}\nEMAIL:c{n}@example.org\nBDAY:--0801\nEND:VCARD\n"
            for n, text in enumerate(TEXTS)
        )
    )
    told(installation, "contact", "import", root / "book.vcf")
    (root / "scales.csv").write_text(f'Date,"Zfile {TEXTS[0]}{TEXTS[3]}"\n2026-07-20,72\n')
    take_in(installation.home, NOW, in_this_process)
    installation.run()
    assert not build_model(installation.home, NOW).failures
    return installation


def _word(text):
    return f"=?utf-8?b?{base64.b64encode(text.encode()).decode()}?="


def _mail(number, text):
    """Written by hand, since the standard library refuses such headers."""
    body = f"Your payment of AUD 8{number}.20 is overdue, please pay by 31 July 2026 Zbody {text}"
    return (
        f"From: {_word(f'Zender {text}')} <billing@shop{number}.example>\nTo: {OPERATOR}\n"
        f"Subject: {_word(f'Zubject {text} payment failed')}\nDate: Tue, 28 Jul 2026 09:00:00 +1000\n"
        f"Message-ID: <{number}@shop.example>\nContent-Type: multipart/mixed; boundary=b\n\n"
        f"--b\nContent-Type: text/plain; charset=utf-8\n\n{body}\n"
        f'--b\nContent-Type: application/pdf; name="{_word(f"Zfile {text}.pdf")}"\n\nx\n--b--\n'
    ).encode()


def _statement(path):
    """Monthly charges whose price has just risen."""
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["Date", "Description", "Amount"])
        for month in range(3, 8):
            rows.writerow([f"2026-{month:02}-01", "SALARY", "3000.00"])
            for number, text in enumerate(TEXTS):
                price = 20 + 10 * number + 5 * (month == 7)
                rows.writerow([f"2026-{month:02}-26", f"Zbank{'abcde'[number]} {text}", f"-{price}.00"])


def _escaped(text):
    return text.replace("\\", "\\\\").replace("\r", "").replace("\n", "\\n")


def _events(path):
    titles = (f"Zevent deadline {_escaped(text)}" for text in TEXTS)
    events = (event(each, "20260730T0900", f"LOCATION:{each}", uid=f"e{n}") for n, each in enumerate(titles))
    path.write_bytes(calendar(*events))


def _frames(path):
    frames = (
        {
            "at": (NOW - timedelta(days=day, minutes=60 - 4 * number - minute)).isoformat(),
            "app": f"Zframe {text}",
            "title": f"Zframe {text}",
            "text": f"I prefer Zframe {text}",
        }
        for day in (3, 2, 1)
        for number, text in enumerate(TEXTS)
        for minute in range(4)
    )
    path.write_text("".join(json.dumps(frame) + "\n" for frame in frames))
