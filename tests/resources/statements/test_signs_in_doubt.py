import json
import re
import shlex
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner

from cos_assets.cli import cos

HEAD = "Date,Text,Amount\n"
UNCLEAR = HEAD + "2024-03-01,OAK,6.00\n2024-03-02,ELM,-9.00\n"
CARD = HEAD + "2024-03-01,OAK,6.00\n2024-03-02,PAYMENT THANK YOU,-9.00\n"
UNSIGNED = HEAD + "2024-03-01,OAK,6.00\n" * 5
OWED = (
    "Date,Text,Amount,Balance\n2024-03-01,Opening balance,,100.00\n2024-03-01,A,6,106\n"
    "2024-03-02,B,9,115\n2024-03-03,C,50,65\n2024-03-04,D,1,66\n"
)
POSITIVE, NEGATIVE = "--purchases-positive", "--purchases-negative"


@pytest.fixture
def read(tmp_path):
    def reading(text, *flags):
        (path := tmp_path / "export").write_text(text)
        result = CliRunner().invoke(cos, ["read", "statement", str(path), *flags, "--json"])
        printed = json.loads(result.stdout)
        return [float(each["amount"]) for each in printed["transactions"]], " ".join(printed["remarks"])

    return reading


@pytest.mark.parametrize(("text", "flag"), [(UNCLEAR, POSITIVE), (CARD, NEGATIVE)])
def test_a_guess_names_the_flag_that_reverses_it(read, text, flag):
    guessed, remarks = read(text)
    assert flag in remarks
    assert read(text, flag) == ([-each for each in guessed], "")


@pytest.mark.parametrize(
    ("text", "flag", "expected"),
    [
        (UNCLEAR, NEGATIVE, [6, -9]),
        (CARD, POSITIVE, [-6, 9]),
        (UNSIGNED, POSITIVE, [-6] * 5),
        (UNSIGNED, NEGATIVE, [6] * 5),
        ("Date,Text,Amount,Type\n2024-03-01,A,6,Purchase\n2024-03-02,B,9,Refund\n", POSITIVE, [-6, 9]),
        ("Date,Text,Debit,Credit\n2024-03-01,A,6.00,\n2024-03-02,B,,9.00\n", POSITIVE, [-6, 9]),
        ("!Type:CCard\nD3/15/24\nT6.00\nPOAK\n^\n", POSITIVE, [-6]),
    ],
)
def test_the_flag_settles_bare_amounts_and_leaves_marked_ones(read, text, flag, expected):
    assert read(text, flag) == (expected, "")


def test_an_unsigned_payment_to_a_card_does_not_become_a_purchase(read):
    assert read(OWED, POSITIVE)[0] == [-6, -9, 50, -1]


def test_the_flag_on_a_current_accounts_file_is_questioned(read):
    assert "most lines are now money in" in read(HEAD + "2024-03-01,OAK,-6.00\n" * 3, POSITIVE)[1]


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "2024-03-01,ACME PAYROLL,900.00\n2024-03-02,ELM,-9.00\n",
        HEAD + "2024-03-01,OAK,900.00\n2024-03-02,CORNER CAFE,-9.00\n",
        HEAD + "2024-03-01,OAK,900.00\n2024-03-02,ASH,40.00\n2024-03-03,CARD PAYMENT TO ELM,-9.00\n",
        HEAD
        + "".join(f"2024-03-01,{name},11.11\n" for name in ("OAK", "ELM", "ASH", "FIR", "YEW"))
        + "2024-03-02,BOX,-500",
        "Date,Text,Gross\n2024-03-01,Coffee mug,9.00\n2024-03-02,Pizza pan,30.00\n2024-03-03,Payout,-39.00",
    ],
)
def test_a_current_account_or_a_seller_is_not_taken_for_a_card(read, text):
    assert read(text)[0][0] > 0


def test_the_brief_gives_the_command_that_settles_a_source(installation, tmp_path):
    (path := tmp_path / "my card.csv").write_text(UNCLEAR)
    installation.cos("source", "add", "statements", "card", str(path), "--currency", "EUR")
    installation.run(datetime(2024, 3, 10, 7, tzinfo=UTC))
    command = re.search(r"Run: cos (source add .*--purchases-positive)", installation.brief())
    assert "--currency EUR" in command[1]
    installation.cos(*shlex.split(command[1]))
    installation.run(datetime(2024, 3, 11, 7, tzinfo=UTC))
    assert POSITIVE not in installation.brief()
    assert installation.files_holding('"-6.00"')
