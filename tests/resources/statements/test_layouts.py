import random
import tomllib
from decimal import Decimal
from pathlib import Path

import pytest

from resources.statements import read_statement
from rules.errors import InputError
from rules.finance.statement import Statement

LAYOUTS = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text(encoding="utf-8"))
MORE = tomllib.loads(Path(__file__).with_name("more_layouts.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("bank", LAYOUTS)
def test_a_banks_own_layout_is_read_with_no_mapping(bank, tmp_path):
    case, path = LAYOUTS[bank], tmp_path / "export"
    path.write_bytes(case["text"].replace("\n", "\r\n").encode(case.get("encoding", "utf-8")))
    statement = read_statement(path)
    booked = [each for each in statement.transactions if not each.pending]
    expected = [(f"2024-{day}", Decimal(amount)) for day, amount in map(str.split, case["booked"].split(","))]
    assert [(str(each.date), each.amount) for each in booked] == expected
    assert case["says"] in booked[0].description
    if "agree" in case:
        assert statement.balances_agree is case["agree"]


@pytest.mark.parametrize("bank", MORE)
def test_a_banks_own_layout_gives_each_amount_its_sign(bank, tmp_path):
    path = tmp_path / "export"
    path.write_text(MORE[bank]["text"], encoding="utf-8")
    booked = [each.amount for each in read_statement(path).transactions if not each.pending]
    assert booked == list(map(Decimal, MORE[bank]["amounts"].split()))


def test_a_damaged_file_is_read_or_refused_and_never_crashes(tmp_path):
    chance, path, outcomes = random.Random(1), tmp_path / "export", set()
    for case in LAYOUTS.values():
        for _ in range(3):
            text = case["text"]
            at = chance.randrange(len(text))
            junk = chance.choice(["", '"', "\n", ";", ",", "<", "9" * 30, "-", "\0"])
            path.write_text(text[:at] + junk + text[at + chance.choice([0, 1, 20, 9999]) :], encoding="utf-8")
            try:
                outcomes.add(type(read_statement(path)))
            except InputError as error:
                outcomes.add(type(error))
    assert outcomes == {Statement, InputError}


def test_a_file_that_may_be_a_cards_is_never_read_without_a_remark(tmp_path):
    path = tmp_path / "export"
    path.write_text("Date,Text,Amount\n2024-03-01,OAK,6.45\n2024-03-02,ELM,-9.00\n2024-03-03,ASH,8.10\n")
    assert "If they are purchases" in read_statement(path).remarks[0]
