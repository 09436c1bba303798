import tomllib
from decimal import Decimal
from pathlib import Path

import pytest

from resources.statements import read_statement

LAYOUTS = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text(encoding="utf-8"))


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
