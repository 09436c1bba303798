import json
from decimal import Decimal

import pytest

from resources.statements import read_statement
from rules.errors import InputError
from tests.support.shared_data import shared_data


def _cases():
    folder = shared_data("statements")
    lines = (folder / "expected.jsonl").read_text().splitlines()
    return [(folder / case["file"], case) for case in map(json.loads, lines)]


def test_every_public_file_gives_its_expected_values():
    for path, case in _cases():
        read = read_statement(path, case["date_order"]).transactions
        assert sorted(each.amount for each in read) == list(map(Decimal, case["amounts"])), path.name
        assert sorted(str(each.date) for each in read) in case["dates"], path.name


def test_a_public_file_that_cannot_settle_its_dates_names_the_flag():
    unsettled = [path for path, case in _cases() if case["date_order"]]
    assert unsettled
    for path in unsettled:
        with pytest.raises(InputError, match="--date-order"):
            read_statement(path)
