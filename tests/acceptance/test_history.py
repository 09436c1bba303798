"""`cos backfill`, on the real history job."""

import json
from datetime import datetime, timedelta

from cos_assets.launch import execute
from tests.support.installation import NOW
from tests.support.messages import message
from tests.support.samples import failed_payment


def test_history_finds_an_old_letter_with_a_date_ahead_and_raises_nothing_long_dead(installation, dovecot):
    old, older = NOW - timedelta(days=60), NOW - timedelta(days=150)
    letter = "Your visa expires on 20 August 2026. You must apply for a new one before then."
    dovecot.deliver(
        message("Your visa", letter, sender="notices@immigration.gov.example", date=older), received=older
    )
    dovecot.deliver(failed_payment(1, old), received=old)
    installation.use_imap(dovecot)
    assert installation.run()["items"] == []
    untouched = [installation.home.latest(), installation.home.cursor("email", "personal")]
    before = [path.read_bytes() for path in untouched]

    scan = ["backfill", "--since", "2026-01-20", "--at", NOW.isoformat()]
    result = installation.cos(*scan)
    assert (result.exit_code, "Read 2 older messages" in result.stdout) == (0, True), result
    assert [path.read_bytes() for path in untouched] == before

    latest = installation.run(NOW + timedelta(hours=1))
    assert [(item["visibility"], item["due"]) for item in latest["items"]] == [("act", "2026-08-20")]
    assert (latest["upcoming"], latest["counts"]["note"], latest["warnings"]) == ([], 0, [])
    assert "Read 0 older messages" in installation.cos(*scan).stdout
    assert installation.cos("verify").exit_code == 0


def test_a_scan_that_could_not_read_the_mail_says_so_in_the_next_brief(installation):
    installation.mailbox.rmdir()
    assert installation.cos("backfill", "--since", "2026-07-01", "--at", NOW.isoformat()).exit_code == 1
    installation.mailbox.mkdir()
    installation.run()
    assert installation.warning_codes() == ["history_incomplete"]


def test_a_partition_launched_from_dagster_reads_exactly_its_month(installation):
    for day in ("2026-04-30T23:59", "2026-05-01T00:00", "2026-05-31T23:59", "2026-06-01T00:00"):
        installation.deliver(message(day, date=datetime.fromisoformat(f"{day}+10:00")))
    assert execute(installation.home, "history", {}, "2026-05-01").success
    [stored] = installation.home.artefacts.rglob("envelopes.jsonl")
    subjects = [json.loads(line)["content"]["subject"] for line in stored.read_text().splitlines()]
    assert sorted(subjects) == ["2026-05-01T00:00", "2026-05-31T23:59"]
