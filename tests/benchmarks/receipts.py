"""What receipts cost a first run of 10,000 messages, and a later one of 50 as the ledger grows."""

import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from cos_assets.briefing.lives import Lives
from resources.home import Home
from rules.records.base import Visibility
from rules.records.envelope import Citation
from rules.records.finding import Finding, Kind
from rules.records.standing import Standing

AT = datetime(2026, 7, 29, tzinfo=UTC)


def note(number):
    source_id = f"email:{number:024x}"
    citation = Citation(
        source_id=source_id, subject=f"Issue {number}", sender="news@a.example", received_at=AT
    )
    return Finding(
        **dict.fromkeys(("finding_id", "source_id", "content_hash", "message_id", "title"), source_id),
        domain="email",
        rule_id="general.note",
        rule_version="1",
        observed_at=AT,
        visibility=Visibility.NOTE,
        kind=Kind.NOTE,
        reason_codes=(),
        source_citation=citation,
    )


def seconds(home, first, count):
    findings, lives = [note(first + each) for each in range(count)], Lives()
    began = time.process_time()
    list(lives.following(findings))
    assert not lives.record(home, AT, (), Standing())
    return time.process_time() - began


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        print(f"first 10,000: {seconds(home, 0, 10_000):.2f} s of CPU")
        print(f"ledger: {home.ledger('message-receipts').stat().st_size / 1e6:.1f} MB")
        print(f"50 more, after 10,000: {1000 * seconds(home, 10_000, 50):.0f} ms")
        seconds(home, 20_000, 40_000)
        print(f"50 more, after 50,000: {1000 * seconds(home, 60_000, 50):.0f} ms")
