"""Processor time for typical and hostile mail. Run: python -m tests.benchmarks.normalizer"""

import time
from datetime import UTC, datetime

from resources.mail.headers import read_headers
from resources.mail.mime import parse_message
from resources.mail.normalizer import Normalizer, Origin
from rules.email.envelope import MailLocator
from rules.email.guards import secret_breach
from rules.records.settings import Settings
from tests.support.generated_mail import messages

COUNT = 2_000
AT = datetime(2026, 7, 29, tzinfo=UTC)
PLACE = MailLocator(mailbox="INBOX")
HOSTILE = ("1", "1 ", "code ", "code 1234 ", "password: ", "a.", "a.de/", "www.", "<", "A", "de12 ", "=?a?q?")
HOSTILE += (
    "<div>",
    "<div></p></p>",
    "<b>",
    "<table><td>",
    "account 1",
    "@",
    '"',
    "(",
    " ",
    "\n",
    "eyJ-",
    "a=",
)


def timed(label, work, inputs):
    start = time.process_time()
    results = [work(each) for each in inputs]
    print(f"{label}: {(time.process_time() - start) * 1000 / len(inputs):.2f} ms")
    return results


def main():
    normalizer = Normalizer(Settings(), Origin("benchmark", "", "", AT), b"key")

    def normalize(raw):
        return normalizer.envelope(raw, read_headers(raw.header, raw.root), PLACE, False)

    raws = timed("split", parse_message, [each.raw for each in messages(COUNT, end=AT)])
    normalize(raws[0])
    timed("without the identity screen", lambda r: normalizer.preview(r, read_headers(r.header), PLACE), raws)
    envelopes = timed("normalize", normalize, raws)
    timed("guard", secret_breach, envelopes)
    for unit in HOSTILE:
        filler = (unit * 400_000)[:400_000].encode()
        line = filler[:60_000].replace(b"\n", b"\n ")
        head = b"From: %b\nSubject: %b\nContent-Type: text/%%b; name=%b\n\n" % (line, line, line)
        hostile = [head % kind + b"x" + filler for kind in (b"plain", b"html")]
        timed(f"400 KB of {unit!r}", lambda data: normalize(parse_message(data)), hostile)


if __name__ == "__main__":
    main()
