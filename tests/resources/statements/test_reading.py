import io
import json
import zipfile
from datetime import date
from decimal import Decimal

import pytest
import xlsxwriter
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from cos_assets.cli import cos
from resources.statements import MOST_BYTES, read_statement
from resources.statements.rows import MOST_ROWS
from rules.errors import InputError

HEAD = "Date,Description,Amount\n"
OFX = "<OFX><STMTRS><CURDEF>EUR<BANKACCTFROM><ACCTID>77</BANKACCTFROM><BANKTRANLIST>{}</BANKTRANLIST>{}</OFX>"
ENTRY = "\n<STMTTRN><TRNTYPE>{}<DTPOSTED>20240315<TRNAMT>{}<NAME>Shop</STMTTRN>"
MT940 = ":20:X\n:25:77\n:60F:C240301EUR10,\n:61:{}NTRFNONREF\n:86:Shop\n:62F:C240331EUR5,\n"
CAMT = """<Document><BkToCstmrDbtCdtNtfctn><Ntfctn><Ntry><Amt Ccy="CHF">5.00</Amt>{}
<BookgDt><Dt>2024-03-15</Dt></BookgDt></Ntry></Ntfctn></BkToCstmrDbtCdtNtfctn></Document>"""
seeded = settings(max_examples=30, derandomize=True, deadline=None, database=None)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("bank") / "export.csv"

    def reading(content, order=None):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_statement(path, order)

    return reading


def amounts(statement):
    return [each.amount for each in statement.transactions if not each.pending]


def decimals(text):
    return [Decimal(each) for each in text.split()]


def workbook(*sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "dd/mm/yyyy", "in_memory": True}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for at, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(at, 0, row)
    return data.getvalue()


@pytest.mark.parametrize(
    "written",
    [
        "-1,234.50", "1.234,50-", "(1,234.50)", "($1,234.50)", "−1 234,50 €", "-1'234.50", "1,234.50 DR",
        "1.234,50 S", "EUR -1234,5", "- $1,234.50", "$-1,234.50", "-001234.5000",
        "-1.2345E+03", "-1234.4999999999998", "kr. -1.234,50",
    ],
)  # fmt: skip
def test_an_amount_is_read_however_it_is_written(read, written):
    assert amounts(read(f"Date;Text;Amount\n2024-03-15;Shop;{written}\n")) == decimals("-1234.5")


@pytest.mark.parametrize(
    "written",
    [
        "15/03/2024", "3/15/24", "15.3.24", "2024. 03. 15.", "20240315", "15032024", "15-Mar-24", "15MAR2024",
        "March 15, 2024", "15 de marzo de 2024", "15. März 2024", "Fri, 15 Mar 2024", "2024年3月15日",
        "2024-03-15T23:59:59-08:00", "03/15/2024 11:30 PM", "20240315120000[0:GMT]", "15 марта 2024",
        "45366", "R6.03.15", "令和6年3月15日", "113/03/15", "15/03/2567", "1710496800",
    ],
)  # fmt: skip
def test_a_date_is_read_however_it_is_written(read, written):
    assert read(f"Date;Text;Amount\n{written};Shop;-1.00\n").transactions[0].date == date(2024, 3, 15)


def _dated(*days):
    return "".join(f"{day},Shop,-1.00\n" for day in days)


@pytest.mark.parametrize(
    ("text", "order", "first"),
    [
        (HEAD + _dated("04/03/2024", "14/03/2024"), "mdy", "2024-03-04"),
        (HEAD + _dated("04/03/2024"), "mdy", "2024-04-03"),
        ("Period 01/03/2024 - 31/03/2024\n" + HEAD + _dated("04/03/2024"), None, "2024-03-04"),
        ("Date (MM/DD/YYYY),Text,Amount\n" + _dated("04/03/2024"), None, "2024-04-03"),
        (HEAD + _dated("04.03.2024"), None, "2024-03-04"),
        (
            HEAD + _dated(*(f"{day}/{month}/2024" for month in (3, 4) for day in (4, 6, 9))),
            None,
            "2024-03-04",
        ),
        ("From 15 Dec 2023 to 14 Jan 2024\n" + HEAD + _dated("18 Dec", "2 Jan"), None, "2023-12-18"),
        ("From 15/12/2023 to 14/01/2024\n" + HEAD + _dated("02/01", "13/01"), None, "2024-01-02"),
        (HEAD + _dated("3/15/ 5"), None, "2005-03-15"),
        (HEAD + _dated("24-03-04", "24-03-15", "24-03-28"), None, "2024-03-04"),
    ],
)
def test_the_whole_file_settles_the_date_order_before_the_flag_does(read, text, order, first):
    assert str(read(text, order).transactions[0].date) == first


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('DEBIT,20240315120000[0:GMT],"Shop",-8.00\nCREDIT,20240316120000[0:GMT],"Pay",9.00', "-8 9"),
        ('3/28/2024,Check,122,-$76.00,"","$24.00"\n3/27/2024,Acme,"","",+$30.00,"$100.00"', "-76 30"),
        ('20240315,Shop,NL11,Af,"8,10",Incasso\n20240316,Acme,NL11,Bij,"9,00",Storting', "-8.1 9"),
        (
            "2024/03/15,2024031502,DEBIT,2226,Shop,30.00\n2024/03/16,2024031601,CREDIT,2226,Paid,-50.00",
            "-30 50",
        ),
        ("15 Mar 2024,Card,Shop,£8.00,,£2.00\n16 Mar 2024,Card,Bus,£1.50,,£0.50", "-8 -1.5"),
        ("2024-03-15,Dividend,Fund,300,,12.55,CAD\n2024-03-16,Buy,Fund,10,15.90,-159.00,CAD", "12.55 -159"),
        ("2024-03-15;Acme;;9,00;19,00\n2024-03-16;Shop;8,00;;11,00\n2024-03-17;Bus;1,00;;10,00", "9 -8 -1"),
        ("2024-03-15;Acme;9,00;;19,00\n2024-03-16;Shop;;8,00;11,00\n2024-03-17;Bus;;1,00;10,00", "9 -8 -1"),
        ("Siku,Maelezo,Kiasi\n2024-03-15,Duka,-500\n2024-03-16,Mshahara,9000", "-500 9000"),
        (HEAD + "2024-03-15,Shop,8.00\n2024-03-16,Acme,9.00 CR", "-8 9"),
        (HEAD + "2024-03-15,AUTOPAY PHONE,-50.00\n2024-03-16,ACME LTD,2000.00", "-50 2000"),
        (HEAD + "2024-03-15,Shop, Leeds,-8.00\n2024-03-16,Bus,-1.00", "-8 -1"),
        (HEAD + '2024-03-15,"12 inch pizza,-8.00\n2024-03-16,Bus,-1.00\n2024-03-17,"Tea",-2.00', "-8 -1 -2"),
        (
            HEAD + "2024-03-15,NEW BALANCE 12,-8.00\n2024-03-16,TOTAL,-1.00\n2024-03-17,Reservation,-2",
            "-8 -1 -2",
        ),
        (HEAD + "2024-03-15,Shop,-8.00\n" + HEAD + "2024-03-16,Bus,-1.00\n,Total,-9.00", "-8 -1"),
        ("sep=|\nDate|Text|Amount\n2024-03-15|Shop; a, b|-8,5", "-8.5"),
        ('"Date,Text,Amount"\n"2024-03-15,""Shop, Leeds"",-8.00"', "-8"),
        (
            "Date,Text,Debit,Credit\n2024-03-15,Shop,8.00,\n2024-03-16,Bus,1.00,\n2024-03-17,Undone,-1.00,",
            "-8 -1 1",
        ),
        ("Date,Text,Amount,,Balance\n,,Debit,Credit,\n2024-03-15,Shop,8.00,,2.00", "-8"),
        ("Date,Text,Amount,Balance\n2024-03-15,Shop,-8.00,12.00\n,Bus,-1.00,11.00", "-8 -1"),
        (
            "Date,Text,Amount,Balance\n2024-03-14,Opening balance,,20\n2024-03-15,A,8,12\n2024-03-16,B,1,13",
            "-8 1",
        ),
        ("Date,Text,Amount,Card type\n2024-03-15,Shop,-8.00,Credit\n2024-03-16,Bus,-1.00,Debit", "-8 -1"),
        ("Date,Text,Amount\n2024-03-15,Shop,-1.250\n2024-03-16,Bus,-0.125", "-1.25 -0.125"),
        ("15.03.2024;Shop;15.03.2024;8,00;\n16.03.2024;Salary;16.03.2024;;9,00", "-8 9"),
        (
            "Date,Value date,Text,Amount,Status\n,2024-03-16,A,-1.00,Hmm\n2024-03-15,2024-03-15,B,-2.00,Done",
            "-2",
        ),
        ("Date,Text,Amount,Status\n2024-03-16,A,-1.00,Payment pending\n2024-03-15,B,-2.00,Done", "-2"),
        (HEAD, ""),
        (OFX.format(ENTRY.format("DEBIT", "8,50") + ENTRY.format("CREDIT", "9"), ""), "-8.5 9"),
        (CAMT.format("<CdtDbtInd>CRDT</CdtDbtInd>"), "5"),
        ("!Account\nNCash\nTCash\n^\nD15.03.2024\nT-1.234,50\n^", "-1234.5"),
    ],
)
def test_columns_and_signs_are_found_from_the_file_itself(read, text, expected):
    assert amounts(read(text)) == decimals(expected)


GOOD = "2024-03-14,Bus,-1.00\n2024-03-14,Tram,-2.00\n"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (HEAD + _dated("04/03/2024", "05/03/2024"), "--date-order dmy"),
        (HEAD + _dated("14/03/2024", "03/15/2024"), "line 3 is in another order"),
        (HEAD + _dated("14/03/24", "31/02/24", "15/03/24"), "Line 3 has no real date"),
        (HEAD + _dated("14 Mar", "15 Mar"), "no real date with a year"),
        (HEAD + GOOD + "2024-02-31,Shop,-8.00\n", "Line 4 has an amount but no real date"),
        (HEAD + GOOD + ",Shop,-8.00\n", "Line 4 has an amount but no real date"),
        (HEAD + GOOD + "2024-03-15,Shop,-8.0O\n", "line 4 is not a number"),
        (HEAD + GOOD + "2024-13-45,Shop,-8.0O\n", "Line 4 looks like a transaction"),
        (HEAD + GOOD + "2024-03-15,Shop,-1,234.00\n", "split the amount on line 4"),
        (HEAD + "2024-03-15,Shop,-8,50\n", "split the amount on line 2"),
        (HEAD + GOOD + "2024-03-15;Shop;-8.00\n", "Line 4 looks like a transaction"),
        (HEAD + GOOD + "2024-03-15,-8.00\n", "line 4 is not in the column"),
        (GOOD + HEAD + GOOD, "above the headings"),
        (HEAD + "2024-03-15,Shop,-1.234\n", "decimals or for thousands"),
        (HEAD + "2024-03-15,Shop,8.00\n" * 5, "No amount has a sign"),
        ("2024-03-15,Shop,-8.00,-3.00\n2024-03-16,Bus,-1.00,-5.50\n", "may each be the amount"),
        ("2024-03-13,A,,,9.00\n2024-03-14,B,,5.00,14.00\n2024-03-15,C,3.00,,11.00\n", "Line 1 has no amount"),
        ("Date,Text,Amount A,Amount B\n2024-03-15,Shop,-8.00,-9.00\n", "may each be the amount"),
        ("Name,Phone\nAnn,555\n", "no table with dates and amounts"),
        ("Date,Merchant,Amount\n2024-03-15,Shop,8.00\n", "No amount has a sign"),
        ('Date;Text;Debit;Credit\n2024-03-15;"Shop\n', "Line 2 has a date but no amount"),
        ("Date,Text,Amount\n14/03/2024 Shop -8.00\n", "Line 2 looks like a transaction"),
        (" \n", "empty"),
        (b"%PDF-1.7", "PDF"),
        (b"PK\x03\x04 cut", "damaged"),
        (b"\xd0\xcf\x11\xe0 cut", "damaged"),
        (OFX.format(ENTRY.format("DEBIT", "-8"), "").partition("<NAME>")[0], "cut short"),
        (OFX.format(ENTRY.format("DEBIT", "lots"), ""), "line 2 has no amount"),
        ("<OFX><SONRS><STATUS><CODE>15500</STATUS></SONRS></OFX>", "no statement"),
        ("!Type:Bank\nD3/15/24\nT-1.00\nD3/16/24\nT-2.00\n^", "Line 4"),
        (MT940.format("241315D5,"), "line 4 has no real date"),
        (MT940.format("240315D5\n0,00"), "line 4 has no real date or amount"),
        (CAMT.format(""), "Entry 1 has no amount with a direction"),
        (CAMT.format("")[:-20], "cut short"),
        ('<!DOCTYPE d [<!ENTITY a "b">]>' + CAMT.format("&a;"), "entities"),
    ],
)
def test_a_file_in_doubt_is_refused_with_the_reason(read, content, reason):
    with pytest.raises(InputError, match=reason):
        read(content)


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        (HEAD + GOOD + "2024-03-15,Shop,\n", "no amount: line 4"),
        (
            "Date,Text,Amount,Status\n2024-03-15,A,-1.00,Done\n2024-03-15,B,-1.00,Declined",
            "cancelled: line 3",
        ),
        ("Date,Text,Amount,Balance\n2024-03-15,A,-1.00,9.00\n2024-03-16,B,-1.00,5.00", "amounts on line 3"),
        (
            "Date,Text,Amount,Status\n2024-03-15,A,-1.00,Done\n2024-03-15,B,-1.00,Hmm",
            "doesn't say so: line 3",
        ),
        (
            "Date,Type,Text,Amount\n2024-03-15,Card,Oak,-1.00\n2024-03-15,Card,Elm,-2.00\nLimit,2024-03-16,50.00",
            "under the table: line 4",
        ),
        (HEAD + GOOD + "2024-03-15,Restsaldo,-8.00\n", "as a balance: line 4"),
        ("Date,Text,Amount,Fee\n2024-03-15,A,-1.00,0.50", "fees"),
        (HEAD + "2024-03-15,Shop,8.00\n", "all were read as money in"),
        (MT940.format("240315D4,"), "miss the closing balance by 1.00"),
        (MT940.format("240315D5,").partition(":62F")[0], "cut short"),
    ],
)
def test_what_is_left_out_assumed_or_does_not_add_up_is_said(read, text, remark):
    assert remark in " ".join(read(text).remarks)


def test_the_closing_balance_is_the_newest_and_a_cards_is_a_debt(read):
    text = "Date,Text,Debit,Credit,Balance\n2024-03-16,B,2.00,,10.00\n2024-03-15,A,8.00,,8.00\n"
    statement = read(text)
    assert [(str(each.date), each.amount) for each in statement.closing] == [("2024-03-16", -10)]
    assert statement.balances_agree


def test_an_ofx_file_gives_its_account_currency_and_balance(read):
    statement = read(
        OFX.format(ENTRY.format("POS", "-8"), "<LEDGERBAL><BALAMT>12.5<DTASOF>20240316</LEDGERBAL>")
    )
    assert [(each.account, each.currency) for each in statement.transactions] == [("77", "EUR")]
    assert [each.amount for each in statement.closing] == decimals("12.5")


def test_a_workbook_gives_exact_amounts_from_every_sheet(read):
    head = ["Date", "Text", "Amount"]
    march = [
        ["My account"],
        [],
        head,
        [date(2024, 3, 4), "Shop", -(0.1 + 0.2)],
        [date(2024, 3, 5), "Oil", -1.234],
    ]
    statement = read(workbook([["About this export"]], march, [head, ["15/04/2024", "Acme", "1.200,00"]]))
    assert amounts(statement) == decimals("-0.3 -1.234 1200")
    assert statement.transactions[0].date == date(2024, 3, 4)


def test_the_xml_that_banks_name_xls_is_read_with_its_skipped_cells(read):
    cell = '<Cell ss:Index="{}"><Data ss:Type="String">{}</Data></Cell>'
    rows = [{1: "Date", 2: "Text", 3: "Debit", 4: "Credit"}, {1: "2024-03-15", 2: "Acme", 4: "9.5"}]
    body = "".join(f"<Row>{''.join(cell.format(*each) for each in row.items())}</Row>" for row in rows)
    text = f'<Workbook xmlns="urn:s" xmlns:ss="urn:s"><Worksheet><Table>{body}</Table></Worksheet></Workbook>'
    assert amounts(read(text)) == decimals("9.5")


def test_input_past_a_limit_is_refused(read, monkeypatch):
    with pytest.raises(InputError, match="over 20 MB"):
        read(b"a" * (MOST_BYTES + 1))
    with pytest.raises(InputError, match="over 50,000 rows"):
        read(HEAD + "a\n" * MOST_ROWS)
    with pytest.raises(InputError, match="spans over"):
        read(workbook({0: ["a"] * 100, 1_000_000: ["b"]}))
    monkeypatch.setattr("resources.statements.sheets.MOST_UNPACKED", 1000)
    with pytest.raises(InputError, match="unpacks to over"):
        read(workbook([["a"]]))


def test_an_archive_of_statements_is_to_be_unpacked(read):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("march.csv", HEAD + GOOD)
    with pytest.raises(InputError, match="Unpack it"):
        read(data.getvalue())


@seeded
@given(
    cents=st.lists(st.integers(-(10**9), 10**9).filter(bool), min_size=1, max_size=8),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([",.", ".,", " ,", "'."]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"]),
    heading=st.booleans(),
    step=st.sampled_from([1, -1]),
)
def test_any_ledger_comes_back_as_it_was_written(read, cents, separator, marks, encoding, heading, step):
    def written(value):
        return f"{Decimal(value).scaleb(-2):,}".translate(str.maketrans(",.", marks))

    cents = [-450, 70001, -99, *cents]
    rows = [
        (f"{13 + at}/03/2024", "Café Müller", written(each), written(sum(cents[: at + 1]) + 12345))
        for at, each in enumerate(cents)
    ]
    rows = [("Date", "Text", "Amount", "Balance")] * heading + rows[::step]
    statement = read(
        "\r\n".join(separator.join(f'"{cell}"' for cell in row) for row in rows).encode(encoding)
    )
    assert [amount * 100 for amount in amounts(statement)] == cents[::step]
    assert statement.balances_agree
    assert statement.transactions[0].description == "Café Müller"


def test_the_command_prints_booked_and_pending_lines_apart(tmp_path):
    path = tmp_path / "export.csv"
    path.write_text(
        "Date,Text,Amount,Status\n04/03/2024,Shop\x1b[2J,-8.5,Posted\n05/03/2024,Bus,-1,Pending\n"
    )
    command = ["read", "statement", str(path), "--date-order", "dmy"]
    printed = json.loads(CliRunner().invoke(cos, [*command, "--json"]).stdout)
    assert [(each["date"], each["amount"]) for each in printed["transactions"]] == [("2024-03-04", "-8.50")]
    assert [each["description"] for each in printed["pending"]] == ["Bus"]
    table = CliRunner().invoke(cos, command, color=True).stdout
    assert "(pending) Bus" in table
    assert "\x1b" not in table
