"""Outside scripts rely on these names and shapes. They may be added to, and never taken away."""

import json
import re

from tests.support.contract import PINNED, offered
from tests.support.installation import NOW
from tests.support.messages import message

BILL = message("Payment unsuccessful", "Your payment of AUD 84.20 failed. Please pay by 31 July 2026.")


def test_no_command_flag_field_or_view_has_gone_and_every_new_one_is_pinned():
    pinned, now = set(PINNED.read_text().splitlines()), offered()
    assert not pinned - now, "these were released, and must keep working"
    assert not now - pinned, "run: python -m tests.support.contract"


def test_the_reports_keep_their_shapes(installation, tmp_path):
    def report(*arguments):
        return json.loads(installation.cos(*arguments, "--json").stdout)

    judged = report("triage", installation.deliver(BILL))
    assert judged.keys() >= {"file", "from", "subject", "text", "attachments", "reasons", "dates"}
    assert [judged[key] for key in ("visibility", "due", "amount", "currency")] == [
        "act",
        "2026-07-31",
        "84.20",
        "AUD",
    ]

    installation.cos("remember", "The spare key is with the neighbour", "--at", NOW.isoformat())
    latest = installation.run()
    assert (latest["schema"], latest["published_at"]) == ("publication/v1", "2026-07-29T07:30:00Z")
    assert re.fullmatch(r"briefs/2026/07/29/[\w-]+\.txt", latest["brief"]["path"])
    assert (latest["items"][0]["domain"], latest["items"][0]["amount"]) == ("email", "84.20")
    assert report("search", "spare key")[0].keys() >= {"id", "text", "source"}
    assert report("receipts")[0].keys() >= {"receipt_id", "message_id", "from", "state", "created_at"}

    (bank := tmp_path / "bank.csv").write_text("Date,Description,Amount\n2026-07-28,Bakery,-4.50\n")
    (line,) = report("read", "statement", bank)["transactions"]
    assert line.items() >= {"date": "2026-07-28", "amount": "-4.50", "description": "Bakery"}.items()

    event = "BEGIN:VEVENT\nUID:1\nSUMMARY:Swim\nDTSTART;TZID=Europe/Paris:20260729T090000\nEND:VEVENT"
    (diary := tmp_path / "diary.ics").write_text(f"BEGIN:VCALENDAR\n{event}\nEND:VCALENDAR\n")
    (swim,) = report("read", "calendar", diary, "--from", "2026-07-29", "--to", "2026-07-29")["occurrences"]
    assert swim.items() >= {"summary": "Swim", "start": "2026-07-29T07:00:00Z"}.items()


def test_the_exit_status_tells_bad_usage_from_a_problem(installation):
    installation.run()
    assert installation.cos("why", "zzzz").exit_code == installation.cos("no-such-command").exit_code == 2
    next(installation.home.artefacts.rglob("brief.txt")).write_text("changed")
    assert installation.cos("verify").exit_code == 1
