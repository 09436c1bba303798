import pytest

from resources.statements import read_statement
from rules.errors import InputError
from tests.support.labelled_statements import Verdict, judged, labelled
from tests.support.shared_data import shared_data


def test_every_public_file_gives_its_expected_values():
    for path, case in labelled(shared_data("statements")):
        assert judged(path, case) == (Verdict.RIGHT, ""), path.name


def test_a_public_file_that_cannot_settle_its_dates_names_the_flag():
    unsettled = [path for path, case in labelled(shared_data("statements")) if case["date_order"]]
    assert unsettled
    for path in unsettled:
        with pytest.raises(InputError, match="--date-order"):
            read_statement(path)


@pytest.mark.parametrize(
    ("rows", "verdict"),
    [
        ("2024-03-15,Shop,-8.00", Verdict.RIGHT),
        ("2024-03-15,Shop,-9.00", Verdict.SILENT),
        ("2024-03-16,Shop,-8.00", Verdict.SILENT),
        ("2024-03-15,Oak,8.00", Verdict.REMARKED),
        ("2024-03-35,Shop,-8.00", Verdict.REFUSED),
    ],
)
def test_the_comparison_tells_each_way_of_going_wrong(rows, verdict, tmp_path):
    (path := tmp_path / "export").write_text(f"Date,Text,Amount\n{rows}\n")
    assert judged(path, {"amounts": ["-8"], "dates": [["2024-03-15"]]})[0] is verdict
