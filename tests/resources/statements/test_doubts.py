"""A layout that nobody foresaw is read right or remarked on, and a plain one is not remarked on."""

import tomllib
from decimal import Decimal
from pathlib import Path

import pytest

from resources.statements import read_statement
from rules.errors import InputError

CASES = tomllib.loads(Path(__file__).with_name("doubts.toml").read_text(encoding="utf-8"))


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "export").write_text(text, encoding="utf-8")
        return read_statement(tmp_path / "export")

    return read


@pytest.mark.parametrize("name", CASES["proved"])
def test_what_the_file_proves_is_read_with_no_remark(name, read):
    case = CASES["proved"][name]
    statement = read(case["text"])
    booked = [each for each in statement.transactions if not each.pending]
    assert ([each.amount for each in booked], statement.remarks) == (
        [*map(Decimal, case["amounts"].split())],
        (),
    )
    if "days" in case:
        assert [str(each.date) for each in booked] == case["days"].split()
    if "currency" in case:
        assert {each.currency or "" for each in booked} == {case["currency"]}


@pytest.mark.parametrize("name", CASES["remarked"])
def test_what_the_file_leaves_open_gets_one_remark(name, read):
    case = CASES["remarked"][name]
    statement = read(case["text"])
    (remark,) = statement.remarks
    assert case["says"] in remark
    if "amounts" in case:
        assert [each.amount for each in statement.transactions] == [*map(Decimal, case["amounts"].split())]


def test_a_day_that_does_not_exist_is_refused_though_it_is_split(read):
    with pytest.raises(InputError, match="Line 3"):
        read("Day,Month,Year,Text,Amount\n3,2,24,Oak,-4.50\n31,2,24,Elm,-6.00\n4,3,24,Ash,-1.00\n")


@pytest.mark.parametrize("written", ["1.234,56", "1,234.56", "1 234,56", "1'234.56", "1234,56"])
def test_an_mt940_amount_may_have_thousands_separators(written, read):
    lines = [":20:A", ":25:1", f":60F:C240301EUR{written}", f":61:240304D{written}NTRFNONREF"]
    statement = read("\n".join([*lines, ":62F:C240304EUR0,00"]))
    assert (statement.transactions[0].amount, statement.balances_agree) == (Decimal("-1234.56"), True)
