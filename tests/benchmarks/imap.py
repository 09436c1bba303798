"""Time, commands, bytes and memory of a first and a quiet IMAP run, through the real intake.

python -m tests.benchmarks.imap 10000 [--tiny]
"""

import argparse
import resource
import tempfile
import time
from pathlib import Path

from resources.home import Home
from resources.imap.reader import ImapReader
from resources.intake import SourceIntake, collection
from resources.seen_index import seen_index
from resources.sources import Assignment
from rules.records.settings import Settings
from tests.support.dovecot import Dovecot
from tests.support.generated_mail import messages
from tests.support.imap_account import DAY, HOUR, NOW

TINY = b"From: a@b.example\r\nSubject: Note %d\r\nMessage-ID: <%d@b.example>\r\n\r\nNothing to do.\r\n"


def fill(server, count, tiny):
    """The mail ends three days before the first run, so the quiet run's overlap is empty."""
    if tiny:
        for n in range(count):
            server.deliver(TINY % (n, n), received=NOW - 4 * DAY)
    else:
        for mail in messages(count, end=NOW - 3.5 * DAY, days=3):
            server.deliver(mail.raw, mail.folder, mail.received)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--tiny", action="store_true", help="one-line messages, to spare the disk")
    arguments = parser.parse_args()
    with Dovecot() as server, tempfile.TemporaryDirectory() as scratch:
        fill(server, arguments.count, arguments.tiny)
        home, cursor = Home(Path(scratch)), None
        with seen_index(home, "email", []) as index, collection(index, home.root) as collected:
            for name, at in (("first", NOW), ("quiet", NOW + HOUR)):
                commands, sent = len(server.commands()), server.bytes_sent()
                intake = SourceIntake(collected, "personal")
                reader = ImapReader(Assignment("personal", server.source(), Settings(), home, name, at))
                started, worked = time.perf_counter(), time.process_time()
                report, cursor = reader.collect(cursor, intake)
                seconds, cpu = time.perf_counter() - started, time.process_time() - worked
                time.sleep(0.5)  # Dovecot logs its byte count after the connection has ended
                agree = not report.problems and all(p.first.digest == p.second.digest for p in report.proofs)
                print(
                    f"{name}: {intake.counts['stored']:,} stored, confirmed {agree}, {seconds:.2f} s "
                    f"({cpu:.2f} s of CPU), {len(server.commands()) - commands} commands, "
                    f"{server.bytes_sent() - sent:,} bytes, "
                    f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB"
                )


if __name__ == "__main__":
    main()
