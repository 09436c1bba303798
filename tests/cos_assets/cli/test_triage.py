import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from cos_assets.cli import cos


@pytest.fixture
def saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COS_HOME", str(tmp_path / "home"))

    def saved(name, subject, text):
        head = f"From: Energy <billing@energy.example>\nSubject: {subject}\n"
        head += "Date: Wed, 29 Jul 2026 09:00:00 +1000\n"
        (tmp_path / name).write_text(
            f"{head}Content-Type: text/plain; charset=utf-8\n\n{text}\n", encoding="utf-8"
        )
        return name

    return saved


def triage(*arguments):
    result = CliRunner().invoke(cos, ["triage", "--json", *arguments])
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]


def test_a_bill_is_reported_by_the_contract_and_nothing_is_stored(saved, tmp_path):
    text = "Your payment failed. Please pay AUD 84.20 by 31 July. We read the meter on 04/08."
    status, (row,) = triage(saved("bill.eml", "Payment unsuccessful", text))
    assert status == 0 and row["text"].strip() == text and row["reasons"][0] == "payment_failed"
    expected = {"file": "bill.eml", "from": "billing@energy.example", "subject": "Payment unsuccessful"}
    expected |= {
        "attachments": [],
        "visibility": "act",
        "due": "2026-07-31",
        "amount": "84.20",
        "currency": "AUD",
    }
    assert expected.items() <= row.items()
    assert row["dates"] == [
        {"text": "31 July", "date": "2026-07-31"},
        {"text": "04/08", "date": None, "candidates": ["2026-08-04", "2026-04-08"]},
    ]
    assert [path.name for path in tmp_path.iterdir()] == ["bill.eml"]


def test_the_day_and_the_date_order_can_be_given(saved):
    name = saved("bill.eml", "Bill", "Your bill of $9.50 is due by 10/09/2026.")
    assert [triage(name)[1][0][key] for key in ("visibility", "due", "currency")] == ["review", None, None]
    _, (row,) = triage(name, "--date-order", "dmy", "--today", "2026-09-08")
    assert (row["visibility"], row["due"]) == ("act", "2026-09-10")


def test_a_sum_that_was_paid_is_not_reported_as_owed(saved):
    _, (row,) = triage(saved("receipt.eml", "Thanks", "We have received your payment of $9.50."))
    assert (row["visibility"], row["amount"]) == ("note", None)


def test_an_unreadable_file_is_reported_in_its_place_and_the_rest_go_on(saved):
    status, rows = triage("absent.eml", ".", saved("a.eml", "Hello", "Lovely day."))
    assert status == 1 and [list(row) for row in rows[:2]] == [["file", "error"]] * 2
    assert rows[2]["visibility"] == "note"


def test_the_readable_form_gives_the_rule_and_its_sentence_without_control_codes(saved):
    output = (
        CliRunner()
        .invoke(cos, ["triage", saved("a.eml", "Hi", "Your payment failed\x1b[2J.")], color=True)
        .output
    )
    assert "a.eml: ACT" in output and "bill.failed" in output and "> Your payment failed" in output
    assert "\x1b" not in output


def test_triage_imports_neither_dagster_nor_pandas(saved):
    script = "import sys; from cos_assets.cli import cos\n"
    script += "cos(['triage', 'a.eml'], standalone_mode=False); print(*sys.modules)"
    saved("a.eml", "Hello", "Lovely day.")
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "rules.email.judge" in loaded and not {"dagster", "pandas"} & set(loaded)


def test_the_readable_form_gives_a_moved_appointments_new_time(saved):
    name = saved("a.eml", "Hi", "Your appointment has been moved to 6 August 2026 at 14:30.")
    assert "On: 2026-08-06 at 14:30" in CliRunner().invoke(cos, ["triage", name]).output
