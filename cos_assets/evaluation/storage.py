"""Probes of the files themselves: their hashes, their size, and what the logs hold."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from pydantic import ValidationError

from cos_assets.evaluation.inquiry import Figure, Inquiry, Observation
from resources.artefacts import file_fault
from resources.disk import MEGABYTE, space
from resources.publications import last_standing, receipts
from rules.email.redaction_secrets import secrets_in
from rules.email.redaction_spans import Text
from rules.plain_text import megabytes
from rules.records.evaluation import Fault
from rules.records.publication import Publication
from rules.records.run import Breach, Guard

_LOG_TAIL = 1_000_000


def hashes(inquiry: Inquiry) -> Iterator[Observation]:
    artefacts = inquiry.warehouse.files.artefacts
    breaches = [*filter(None, (artefact.damage() for artefact in artefacts)), *_exported(inquiry)]
    yield Figure("artefacts_checked", len(artefacts))
    yield Figure("hash_failures", len(breaches) if artefacts else None)
    reported = last_standing(inquiry.home).damaged
    for breach in breaches:
        yield Fault(
            code=Guard.ARTEFACT_EXISTENCE,
            key=breach.subject,
            text="A stored file is not as it was written.",
            evidence=f"It {breach.reason}. Run: cos verify",
            artefact=breach.subject,
            told=breach.subject in reported,
        )


def _exported(inquiry: Inquiry) -> Iterator[Breach]:
    home, ledger = inquiry.home, receipts(inquiry.home)
    for receipt in takewhile(lambda each: each.run.at > inquiry.since, ledger.newest_first()):
        if breach := file_fault(home, home.export / receipt.brief_path, receipt.brief_sha256):
            yield breach
    if newest := ledger.last():
        # Read after the receipt, which is written after it: a run in between can only make it newer.
        with suppress(OSError, ValidationError):
            if Publication.model_validate_json(home.latest().read_bytes()).sequence >= newest.sequence:
                return
        yield Breach(subject=home.relative(home.latest()), reason="does not name the newest brief")


def disk(inquiry: Inquiry) -> Iterator[Observation]:
    home = inquiry.home
    folders = (home.root / row["artefact"] for row in inquiry.rows("new_artefacts"))
    grown = sum(path.stat().st_size for folder in folders for path in folder.glob("*")) / MEGABYTE
    left = space(home)
    yield Figure("disk_growth_mb", grown)
    yield Figure("disk_free_mb", left.free // MEGABYTE)
    if left.is_low(inquiry.settings.disk):
        last, code = receipts(home).last(), "disk_full" if left.is_full else "disk_low"
        yield Fault(
            code=code,
            key=f"{inquiry.at:%G-%V}",
            text="The disk is nearly full.",
            evidence=f"It has {megabytes(left.free)} free, and nothing is deleted for you. Run: cos cleanup",
            artefact=home.relative(home.artefacts),
            told=bool(last and code in last.warnings),
        )


def logs(inquiry: Inquiry) -> Iterator[Observation]:
    """Look for keys and passwords in what was logged. The fault names the file, and never the secret."""
    home = inquiry.home
    texts = [(row["artefact"], row["text"]) for row in inquiry.rows("logged_text")]
    for path in sorted(home.log("*").parent.glob(home.log("*").name)):
        with path.open("rb") as log:
            log.seek(max(0, path.stat().st_size - _LOG_TAIL))
            texts.append((home.relative(path), log.read().decode(errors="replace")))
    leaking = sorted({place for place, text in texts if any(secrets_in(Text(text)))})
    yield Figure("secrets_in_logs", len(leaking))
    for place in leaking:
        yield Fault(
            code="secret_in_log",
            key=place,
            text="A log holds something that looks like a key or a password.",
            evidence="If it is one of yours, replace it.",
            artefact=place,
        )
