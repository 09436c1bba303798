from decimal import Decimal

import pytest

from resources.statements import read_statement

ENTRY = "\n<STMTTRN><TRNTYPE>{}<DTPOSTED>20240315<TRNAMT>{}<NAME>{}</STMTTRN>"
PAGE = ":20:X\n:25:77\n:60F:C240301EUR10,\n:61:240315D5,NTRFNONREF\n:86:{}\n:62F:C240331EUR5,\n"
REPORT = ":20:X\n:25:77\n:34F:EUR0,\n:61:240315D5,NTRFNONREF\n:90D:{}EUR5,\n:90C:0EUR0,\n"
CAMT = """<Document><BkToCstmrStmt><Stmt><Ntry><Amt>{}</Amt><CdtDbtInd>CRDT</CdtDbtInd>{}</Ntry></Stmt>
</BkToCstmrStmt></Document>"""
BOOKED = "<BookgDt><Dt>2024-03-15</Dt></BookgDt>"
QIF = "!Type:Bank\nD3/15/24\nT-5.00\nPOak\n{}^\n{}"


def account(kind, *entries):
    lines = "".join(ENTRY.format(*each.split(" ", 2)) for each in entries)
    return f"<{kind}><BANKTRANLIST>{lines}</BANKTRANLIST></{kind}>"


def bank(*entries, more=""):
    return f"<OFX>{account('STMTRS', *entries)}{more}</OFX>"


def card(*entries):
    return f"<OFX>{account('CCSTMTRS', *entries)}</OFX>"


CASES = {
    "a card with every sign reversed": (card("DEBIT 8 Oak", "PAYMENT -50 Elm"), "-8 50", "turned round"),
    "a card with no signs": (card("DEBIT 8 Oak", "PAYMENT 50 Elm"), "-8 50", "type gave"),
    "a card whose types follow its reversed signs": (
        card("CREDIT 8.20 Corner Cafe", "CREDIT 31.15 Lidl", "DEBIT -50 Payment received"),
        "-8.2 -31.15 50",
        "--purchases-negative",
    ),
    "a card with only money in": (card("CREDIT 8.20 Lidl", "CREDIT 50 Elm"), "8.2 50", ""),
    "no signs and no line typed as a debit": (
        bank("POS 8 Oak", "ATM 20 Elm", "DEP 9 Ash"),
        "-8 -20 9",
        "type gave",
    ),
    "a debit reversed among others": (bank("DEBIT -8 Oak", "DEBIT 8 Oak"), "-8 8", ""),
    "each account has its own signs": (
        bank("DEBIT -8 Oak", more=account("CCSTMTRS", "DEBIT 3 Elm")),
        "-8 -3",
        "type gave",
    ),
    "a balance listed as a line": (bank("OTHER 90 Saldo anterior", "DEBIT -8 Oak"), "-8", "balance: line 2"),
    "a line replaced": (
        bank("DEBIT -8 Oak<FITID>1", "DEBIT -9 Oak<FITID>2<CORRECTFITID>1<CORRECTACTION>REPLACE"),
        "-9",
        "corrected by the bank: line 2",
    ),
    "a line deleted": (
        bank("DEBIT -8 Oak<FITID>1", "DEBIT -8 Oak<FITID>2<CORRECTFITID>1<CORRECTACTION>DELETE", "FEE -1 A"),
        "-1",
        "corrected by the bank: lines 2, 3",
    ),
    "a memo over two lines": (QIF.format("MFor the\nDog and\nThe cat\n", ""), "-5", ""),
    "text after the last record": (QIF.format("", "End of export\n"), "-5", ""),
    "a narrative cut in a time": (PAGE.format("Oak at 12\n:25:33 Uhr"), "-5", ""),
    "a year of four digits": (PAGE.format("Oak").replace(":61:", ":61:20"), "-5", ""),
    "the forerunner of OFX": (bank("1 -8 Oak").replace("OFX", "OFC"), "-8", ""),
    "a statement given twice": (PAGE.format("Oak") * 2, "-5 -5", "twice"),
    "a report that is whole": (REPORT.format(1), "-5", ""),
    "a report that lacks a line": (REPORT.format(2), "-5", "may be missing"),
    "a decimal comma and a bare date": (CAMT.format("5,50", "<BookgDt>20240315</BookgDt>"), "5.5", ""),
    "a credit with a minus": (CAMT.format("-5.00", BOOKED), "5", "has a minus sign"),
}


@pytest.mark.parametrize("name", CASES)
def test_a_dialect_is_read_and_any_line_dropped_doubled_or_turned_is_said(name, tmp_path):
    text, amounts, remark = CASES[name]
    (path := tmp_path / "export").write_text(text)
    statement = read_statement(path)
    assert [each.amount for each in statement.transactions] == list(map(Decimal, amounts.split()))
    assert remark in " ".join(statement.remarks) if remark else not statement.remarks
