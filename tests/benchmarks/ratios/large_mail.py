"""First runs on 100,000 messages over IMAP and on a 5 GB mbox. It needs Linux, and 6 GB of free disk.

The server's caches are filled before either mailbox is timed. The stages' time limits are lifted, so that
a busy machine gives a slow figure and not a failed run.
"""

import imaplib
import shutil
import ssl
import threading
from contextlib import suppress
from pathlib import Path

from resources.mail.structure import HEADER_FIELDS
from tests.benchmarks.ratios.mail import AT, COUNT, first_run, imap_source, mailbox, new_home
from tests.support.generated_mail import messages
from tests.support.side_by_side import COS, Row, command, cost_of, median_cost, time_rows

LARGE = 10 * COUNT
MBOX_BYTES = 5 * 10**9
MOST_MEGABYTES = 500
_LIMITS = ("collector", "rules", "enricher", "verifier", "publisher", "run")
_LAST_PDF_FIELD = b'filename="scan.pdf"\r\n\r\n'
_FILLER = (b"A" * 76 + b"\r\n") * 64_000


def rows(folder):
    # The machine's speed drifts, and the long run averages that out where one short run would not.
    before = _over_imap(COUNT, folder, runs=3)
    ((large, peak),) = _over_imap(LARGE, folder, runs=1)
    small = median_cost(cost for cost, _ in before + _over_imap(COUNT, folder, runs=3))
    yield from time_rows(f"First run on {LARGE:,} messages, beside {COUNT:,}", small, large, 11)
    yield Row(f"Largest process on {LARGE:,} messages", None, peak, MOST_MEGABYTES, "MB")
    yield mbox_row(folder)


def mbox_row(folder):
    path = folder / "archive.mbox"
    count = _write_mbox(path)
    cost, peak = _measured(new_home(folder, "mail-folder", "archive", path), count)
    path.unlink()
    work = f"Largest process on a 5 GB mbox ({count:,} messages, {cost.wall:.0f} s, {cost.cpu:.0f} s of CPU)"
    return Row(work, None, peak, MOST_MEGABYTES, "MB")


def _over_imap(count, folder, runs):
    with mailbox(count, folder) as server:
        _fill_caches(server)
        measured = [_measured(new_home(folder, *imap_source(server)), count) for _ in range(runs)]
    shutil.rmtree(folder / f"mailbox-{count}", ignore_errors=True)
    return measured


def _fill_caches(server):
    context = ssl.create_default_context(cafile=server.ca_file)
    items = f"INTERNALDATE RFC822.SIZE BODYSTRUCTURE BODY.PEEK[HEADER.FIELDS ({' '.join(HEADER_FIELDS)})]"
    with imaplib.IMAP4_SSL(server.host, server.port, ssl_context=context) as client:
        client.login(server.user, server.password_file.read_text())
        for line in client.list()[1]:
            status, (exists,) = client.select(line.partition(b'"/" ')[2].decode(), readonly=True)
            if status == "OK" and int(exists):
                client.fetch("1:*", f"({items})")


def _write_mbox(path):
    """Generated mail, with 5 MB added to each attachment. Returns how many messages it took."""
    with path.open("wb") as file:
        for count, mail in enumerate(messages(LARGE, end=AT), 1):
            file.write(b"From MAILER-DAEMON Wed Jul 29 07:00:00 2026\n")
            file.write(mail.raw.replace(_LAST_PDF_FIELD, _LAST_PDF_FIELD + _FILLER) + b"\n")
            if file.tell() >= MBOX_BYTES:
                return count
    raise AssertionError("the mail ran out")


def _measured(home, count):
    """The run's cost, and the most megabytes that any one of its processes held."""
    for limit in _LIMITS:
        command(COS, "config", "set", f"limits.{limit}_seconds", 7200, COS_HOME=home)()
    peaks, ended = [0], threading.Event()

    def watch():
        while not ended.wait(0.2):
            peaks.append(max(_peaks_below(Path("/proc/self")), default=0))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        return cost_of(first_run(home, count)), max(peaks)
    finally:
        ended.set()
        watcher.join()


def _peaks_below(process):
    """The kernel's high-water mark for each descendant, Dovecot aside."""
    with suppress(OSError, IndexError):
        for listed in list(process.glob("task/*/children")):
            for child in (Path("/proc", pid) for pid in listed.read_text().split()):
                status = (child / "status").read_text()
                if "dovecot" not in status:
                    yield int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
                    yield from _peaks_below(child)
