import json
import shlex
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from fixtures.week.finance import furnish
from tests.support.installation import NOW

HEADER = "Date,Description,Amount\n"
JULY = "2026-07-21,CORNER CAFE,-4.50\n" * 2 + "2026-07-24,GROCER,-61.20\n"
OFX = """OFXHEADER:100
<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>AUD<BANKACCTFROM><ACCTID>06200047719283</BANKACCTFROM>
<BANKTRANLIST>
<STMTTRN><DTPOSTED>20260721<TRNAMT>-4.5<FITID>1<NAME>EFTPOS CORNER CAFE</STMTTRN>
<STMTTRN><DTPOSTED>20260721<TRNAMT>-4.5<FITID>2<NAME>EFTPOS CORNER CAFE</STMTTRN>
<STMTTRN><DTPOSTED>20260724<TRNAMT>-61.2<FITID>3<NAME>EFTPOS GROCER</STMTTRN>
<STMTTRN><DTPOSTED>20260725<TRNAMT>-10<FITID>4<NAME>BAKER</STMTTRN>
</BANKTRANLIST></STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>
"""
LATER = NOW + timedelta(hours=4)


@pytest.fixture
def folder(installation, tmp_path):
    folder = tmp_path / "bank files"
    folder.mkdir()
    assert installation.cos("source", "add", "statements", "bank", folder, "--currency", "aud").exit_code == 0
    return folder


def money(installation):
    return json.loads(installation.cos("money", "--json", "--at", LATER.isoformat()).stdout)


def test_the_sample_account_pays_a_mailed_bill_and_shows_a_price_rise(installation, tmp_path):
    furnish(installation.home, tmp_path / "week", NOW.astimezone(ZoneInfo("Australia/Sydney")))
    installation.configure(sources__local__path=str(installation.home.root / "sample-mailbox"))
    latest = installation.run()
    assert latest["warnings"] == []
    assert "Paid — Fibreline Internet" in installation.brief()
    assert [item["title"] for item in latest["items"]] == ["Streambox: the price went up"]
    assert "received 4,620.00 AUD" in installation.brief()
    due = money(installation)["cash_due"]
    assert due["totals"] == [{"currency": "AUD", "account": None, "amount": "2258.99"}]
    assert "1,120.00 AUD  fortnightly" in installation.cos("money", "--at", NOW.isoformat()).stdout


def test_a_renamed_an_overlapping_and_a_reformatted_file_add_only_what_is_new(installation, folder):
    (folder / "july.csv").write_text(HEADER + JULY)
    installation.run()
    (folder / "july.csv").rename(folder / "renamed.csv")
    (folder / "more.csv").write_text(HEADER + JULY + "2026-07-25,BAKER,-10\n")
    (folder / "same.ofx").write_text(OFX)
    installation.run(LATER)
    report = money(installation)
    assert [account["lines"] for account in report["accounts"]] == [4]
    assert [total["spent"] for total in report["weeks"][0]["totals"]] == ["80.20"]


def test_an_ambiguous_file_is_named_with_a_command_that_mends_it(installation, folder):
    (folder / "short.csv").write_text(HEADER + "06/07/2026,GROCER,-61.20\n")
    [warning] = [each["text"] for each in installation.run()["warnings"] if "short.csv" in each["text"]]
    command = warning.partition("run: cos ")[2].removesuffix(" (or mdy).")
    assert installation.cos(*shlex.split(command)).exit_code == 0
    assert installation.run(LATER)["warnings"] == []
    assert money(installation)["accounts"][0]["last"] == "2026-07-06"


def test_the_configured_date_order_serves_a_source_that_has_none(installation, folder):
    installation.configure(date_order="mdy")
    (folder / "short.csv").write_text(HEADER + "06/07/2026,GROCER,-61.20\n")
    installation.run()
    assert money(installation)["accounts"][0]["last"] == "2026-06-07"


def test_a_failed_balance_check_is_told_once(installation, folder):
    rows = "2026-07-20,A,-1.00,99.00\n2026-07-21,B,-2.00,97.00\n"
    rows += "2026-07-22,C,-3.00,94.00\n2026-07-23,D,-4.00,50.00\n"
    (folder / "gap.csv").write_text("Date,Description,Amount,Balance\n" + rows)
    installation.run()
    assert installation.warning_codes() == ["statement_unbalanced"]
    (folder / "other.csv").write_text(HEADER + JULY)
    assert installation.run(LATER)["warnings"] == []


def test_no_account_number_or_work_term_is_stored(installation, folder):
    installation.configure(work__terms=["Project Heron"])
    rows = "2026-07-21,CARD 4111111111111111 PLUMBER INV 20451877,-90\n2026-07-22,Project Heron lunch,-30\n"
    (folder / "Export_55118822.csv").write_text(HEADER + rows)
    (folder / "Statement_55118822.pdf").write_bytes(b"%PDF")
    (folder / "july.ofx").write_text(OFX)
    installation.run()
    for private in ("4111111111111111", "55118822", "47719283", "Heron lunch"):
        assert installation.files_holding(private) == []
    assert installation.files_holding("INV 20451877")


def test_a_currency_sign_is_refused_with_the_fix(installation, tmp_path):
    refused = installation.cos("source", "add", "statements", "bank", tmp_path, "--currency", "$")
    assert (refused.exit_code, "such as AUD" in refused.stderr) == (2, True)


def test_money_says_how_to_begin(installation):
    assert "cos source add statements" in installation.cos("money").stdout
    assert money(installation)["accounts"] == []
