"""Generate a personal mailbox's bulk, for load and protocol tests.

The mix of sizes and structures is an estimate of a real one. The wording is repetitive,
so this is no test of triage. `python -m tests.support.generated_mail 500 DIR` writes .eml files.
"""

from __future__ import annotations

import argparse
import base64
import quopri
import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

OPERATOR = "operator@home.example"
ATTACHMENT_MARK = b"ATTACHMENT-BODY-MUST-NOT-BE-FETCHED"
_VOCABULARY = (
    "the a of and in with for our your this that garden recipe weekend river story season colour "
    "kitchen walking music library coast morning reader favourite simple little bright harvest "
    "market autumn photograph village bread timber café journey window quiet new found made"
)
WORDS = _VOCABULARY.split()
MIX = {"newsletter": 45, "notice": 25, "personal": 20, "attachment": 9, "bill": 1}


@dataclass(frozen=True)
class Message:
    raw: bytes
    folder: str
    received: datetime
    kind: str  # a key of MIX; only "bill" needs action
    subject: str


def _prose(rng: random.Random, words: int) -> str:
    return " ".join(rng.choices(WORDS, k=words)).capitalize() + "."


def _text(subtype: str, text: str) -> bytes:
    head = f"Content-Type: text/{subtype}; charset=utf-8\n"
    head += "Content-Transfer-Encoding: quoted-printable\n\n"
    return head.encode() + quopri.encodestring(text.encode())


def _multipart(subtype: str, *parts: bytes) -> bytes:
    line = f"\n--={subtype}=".encode()
    head = f'Content-Type: multipart/{subtype}; boundary="={subtype}="\n'.encode()
    return head + b"".join(line + b"\n" + part for part in parts) + line + b"--\n"


def _html(paragraphs: list[str]) -> str:
    style = "padding:12px 24px;font-family:Helvetica,Arial,sans-serif;font-size:16px;color:#222222"
    rows = "".join(
        f'<tr><td style="{style}"><table role="presentation" width="100%"><tr><td style="{style}">'
        f'<p>{paragraph}</p><a href="https://click.news.example/{n:060d}" style="{style}">More</a>'
        f'<img src="https://img.news.example/{n:040d}.png" alt=""></td></tr></table></td></tr>\n'
        for n, paragraph in enumerate(paragraphs)
    )
    return f"<html><head><style>td{{{style}}}</style></head><body><table>{rows}</table></body></html>"


def _pdf(rng: random.Random) -> bytes:
    head = b'Content-Type: application/pdf; name="scan.pdf"\nContent-Transfer-Encoding: base64\n'
    head += b'Content-Disposition: attachment; filename="scan.pdf"\n\n'
    return head + base64.encodebytes(ATTACHMENT_MARK + rng.randbytes(rng.randint(50_000, 500_000)))


def _body(kind: str, rng: random.Random) -> bytes:
    paragraphs = [_prose(rng, 16) for _ in range(rng.randint(20, 50) if kind == "newsletter" else 6)]
    plain = _text("plain", "\n\n".join(paragraphs))
    if kind == "personal":
        return plain
    if kind == "attachment":
        return _multipart("mixed", plain, _pdf(rng))
    html = _text("html", _html(paragraphs))
    return html if rng.random() < 0.25 else _multipart("alternative", plain, html)


def messages(count: int, seed: int = 1, end: datetime | None = None, days: float = 6) -> Iterator[Message]:
    """`count` messages, oldest first, spread evenly over the `days` before `end`."""
    rng = random.Random(seed)
    end = end or datetime.now(UTC)
    for n in range(count):
        kind = rng.choices(list(MIX), list(MIX.values()))[0]
        received = (end - timedelta(days=days * (count - n) / count)).replace(microsecond=0)
        domain = f"{kind}{rng.randrange(40)}.example"
        if kind == "bill":
            due, reference = end + timedelta(days=3), f"INV-{seed}-{n:06d}"
            subject = f"Payment failed for invoice {reference}"
            amount = f"${rng.randint(20, 900)}.{rng.randrange(100):02d}"
            body = _text("plain", f"Your payment failed. Please pay {amount} by {due:%d %B %Y}.\n")
        else:
            subject, body = _prose(rng, 5).replace("é", "e").rstrip("."), _body(kind, rng)
        headers = [
            f"Received: from out.{domain} by mx.home.example; {format_datetime(received)}",
            f"Authentication-Results: mx.home.example; dkim=pass header.d={domain};\n"
            f" spf=pass smtp.mailfrom={domain}; dmarc=pass header.from={domain}",
            f"DKIM-Signature: v=1; a=rsa-sha256; d={domain}; s=s1; b={rng.randbytes(170).hex()}",
            f"From: {domain.split('.')[0].title()} <hello@{domain}>",
            f"To: {OPERATOR}",
            f"Subject: {subject}",
            f"Date: {format_datetime(received)}",
            f"Message-ID: <{seed}.{n}@{domain}>",
            "MIME-Version: 1.0",
        ]
        if kind == "newsletter":
            headers.append(f"List-Unsubscribe: <https://{domain}/leave/{n}>")
        folder = rng.choices(["INBOX", "Bills", "Lists/Café"], [8, 1, 1])[0]
        raw = ("\n".join(headers) + "\n").encode() + body
        yield Message(raw.replace(b"\n", b"\r\n"), folder, received, kind, subject)


def main() -> None:
    parser = argparse.ArgumentParser(description="Write generated mail as .eml files.")
    parser.add_argument("count", type=int)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for n, message in enumerate(messages(args.count)):
        (args.folder / f"{n:06d}.eml").write_bytes(message.raw)


if __name__ == "__main__":
    main()
