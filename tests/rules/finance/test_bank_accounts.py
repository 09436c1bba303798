from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.email.redaction import first_secret
from rules.finance.entries import Flow
from rules.finance.redaction import safe_description, safe_file_name
from rules.records.finding import Payment
from tests.support.bank_lines import Bank, line

COFFEE = line(5, "CORNER CAFE", "-4.50")
WEEK = [
    line(9, "GROCER", "-61.20"),
    line(7, "CHEMIST", "-12.00"),
    COFFEE,
    COFFEE,
    line(2, "GARAGE", "-80.00"),
]


def held(bank):
    return sorted((entry.day, entry.amount) for entry in bank.book().entries)


def witness_ids(bank):
    return {witness.source_id for witness in bank.survey().witnesses}


def flows(bank):
    return {entry.text: entry.flow for entry in bank.book().entries}


def test_two_identical_coffees_survive_an_overlapping_import_and_keep_their_ids():
    bank = Bank(*WEEK[:4])
    before = witness_ids(bank)
    bank.add(WEEK[1:])
    assert len(held(bank)) == 5
    assert len(before) == 4
    assert before < witness_ids(bank)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(st.integers(1, 20), st.sampled_from(["CAFE", "BUS", "SHOP"])), min_size=1, max_size=25
    ),
    st.lists(st.tuples(st.integers(1, 20), st.integers(0, 12), st.sampled_from(["csv", "ofx"])), max_size=4),
    st.integers(0, 4),
)
def test_any_exports_of_one_account_in_any_order_give_each_line_once(bought, windows, place):
    windows.insert(place, (1, 20, "csv"))
    bank = Bank()
    for start, length, format in windows:
        lines = [
            line(ago, shop, -len(shop) - ord(shop[0])) for ago, shop in bought if 0 <= ago - start <= length
        ]
        bank.add(lines, format=format)
    assert len(held(bank)) == len(bought)
    assert len({entry.id for entry in bank.book().entries}) == len(bought)


@pytest.mark.parametrize("source", ["bank", "downloads"])
@pytest.mark.parametrize("later", [0, 1])
def test_one_account_in_two_formats_counts_once(source, later):
    bank = Bank(*(each.model_copy(update={"currency": None}) for each in WEEK))
    before = witness_ids(bank)
    again = [
        line(ago - later, f"POS 77 {each.description} SYD", each.amount)
        for ago, each in zip((9, 7, 5, 5, 2), WEEK, strict=True)
    ]
    bank.add(again, source=source, format="ofx", account="06200012345678")
    assert witness_ids(bank) == before
    assert {entry.currency for entry in bank.book().entries} == {"AUD"}


def test_the_same_fee_in_two_unnamed_accounts_is_two_fees():
    fee = line(6, "MONTHLY FEE", "-5.00")
    bank = Bank(*WEEK, fee).add([line(8, "BOOKS", "-30.00"), fee, line(3, "CINEMA", "-22.00")])
    assert len(witness_ids(bank)) == len(WEEK) + 1 + 3


def test_a_file_read_again_under_another_setting_replaces_its_first_reading():
    lines = [line(3, "GROCER", "-10.00", currency=None)]
    bank = Bank()
    for currency in ("USD", "EUR", "USD"):
        bank.add(lines, currency=currency)
        assert [entry.currency for entry in bank.book().entries] == [currency]


def test_transfers_and_card_repayments_are_not_spending():
    bank = Bank().add(
        [
            line(9, "Transfer S Rivera", "-500"),
            line(8, "BPAY EXAMPLE BANK", "-812.40"),
            line(7, "Transfer to Jo", "-90"),
        ],
        account="11112222",
    )
    bank.add([line(8, "S Rivera", "500")], account="33334444")
    bank.add([line(7, "PAYMENT RECEIVED - THANK YOU", "812.40")], account="55556666")
    assert [text for text, flow in flows(bank).items() if flow in (Flow.SPENT, Flow.RECEIVED)] == [
        "Transfer to Jo"
    ]
    assert {each.text: each.payment for each in bank.survey().witnesses} == {
        "BPAY EXAMPLE BANK": Payment.PAID,
        "Transfer to Jo": Payment.PAID,
    }


def test_a_purchase_and_a_friends_equal_payment_are_no_transfer():
    bank = Bank().add([line(3, "CARD PAYMENT TO BOOKSHOP", "-50")], account="11112222")
    bank.add([line(3, "Transfer from Jo", "50")], account="33334444")
    assert list(flows(bank).values()) == [Flow.SPENT, Flow.RECEIVED]


def test_witnesses_tell_paid_from_returned_and_refunded():
    bank = Bank(
        line(121, "LONG AGO", "-1"),
        line(20, "SHOE SHOP", "-120"),
        line(12, "SHOE SHOP", "60"),
        line(6, "DD EXAMPLE ENERGY", "-84.20"),
        line(5, "DISHONOURED ITEM", "84.20"),
        line(4, "SALARY", "2000"),
        line(1, "NOT YET BOOKED", "-9", pending=True),
    )
    assert [(each.text, each.amount, each.payment) for each in bank.survey().witnesses] == [
        ("SHOE SHOP", 120, Payment.PAID),
        ("SHOE SHOP", 60, Payment.REFUND),
        ("DD EXAMPLE ENERGY", Decimal("84.20"), Payment.FAILED),
        ("DISHONOURED ITEM (DD EXAMPLE ENERGY)", Decimal("84.20"), Payment.FAILED),
    ]


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("VISA 4111 1111 1111 1111 GROCER", "VISA ••1111 GROCER"),
        ("POS 411111******1234 GROCER", "POS ••1234 GROCER"),
        ("DE89370400440532013000 Rechnung 2026004417", "••3000 Rechnung 2026004417"),
        ("Transfer to 062000 12345678 rent", "Transfer to ••5678 rent"),
        ("J SMITH 20-45-77 43218765 INV 20451877", "J SMITH ••8765 INV 20451877"),
        ("INTEREST 99887766", "INTEREST ••7766"),
        ("BPAY COUNCIL RT-7730142 REF 551200934", "BPAY COUNCIL RT-7730142 REF 551200934"),
        ("WATER 204518773", "WATER 204518773"),
        ("PEARSTORE.COM/BILL SYDNEY", "PEARSTORE.COM BILL SYDNEY"),
        ("WWW.SHOES.COM 0042", "SHOES.COM 0042"),
        ("SHOP.COM/INV-20451 SYDNEY", "SHOP.COM INV-20451 SYDNEY"),
    ],
)
def test_account_numbers_go_and_references_stay(written, stored):
    assert safe_description(written, ("99887766",)) == stored
    assert first_secret(stored) is None


def test_a_files_name_keeps_its_date_and_loses_its_account_number():
    assert safe_file_name("Export_12345678_2026-07-01.csv") == "Export_••5678_2026-07-01.csv"
