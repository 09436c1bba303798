import io
import tomllib
from decimal import Decimal
from pathlib import Path

import pytest
import xlsxwriter

from resources.statements import read_statement

EXPORTS = {
    name: case
    for path in sorted(Path(__file__).with_name("exports").glob("*.toml"))
    for name, case in tomllib.loads(path.read_text(encoding="utf-8")).items()
}


def content(case):
    if "text" in case:
        return case["text"].encode(case.get("encoding", "utf-8"))
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "dd/mm/yyyy", "in_memory": True}) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(case["rows"]):
            sheet.write_row(at, 0, row)
    return data.getvalue()


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_is_read_right_with_no_word_on_its_signs(name, tmp_path):
    case, path = EXPORTS[name], tmp_path / "export"
    path.write_bytes(content(case))
    statement = read_statement(path, case.get("order"))
    expected = [(f"2025-{day}", Decimal(amount)) for day, amount in map(str.split, case["booked"].split(","))]
    assert [(str(each.date), each.amount) for each in statement.transactions if not each.pending] == expected
