from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.amounts import amount_after_label, dollar_currency, find_amounts

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    "line",
    [
        "$1,234.56 = 1234.56 None",
        "1.234,56 € = 1234.56 EUR",
        "1\u202f234,56\u00a0€ = 1234.56 EUR",
        "CHF 1'234.50 = 1234.50 CHF",
        "Rs. 1,23,456.00 = 123456.00 INR",
        "84,- € = 84 EUR",
        "84€20 = 84.20 EUR",
        "A$84.20 = 84.20 AUD",
        "NZD $84.20 = 84.20 NZD",
        "$84.20 CAD = 84.20 CAD",
        "EUR84.20 = 84.20 EUR",
        "R 1 250.00 = 1250.00 ZAR",
        "K685.00 = 685.00 None",
        "B/. 612.35 = 612.35 PAB",
        "499 kr = 499 None",
        "120 euros = 120 EUR",
        "-£12.00 = -12.00 GBP",
        "£12.00 CR = -12.00 GBP",
        "-5,00 EUR = -5.00 EUR",
        "£1.5 million = 1500000 GBP",
        "KWD 1.250 = 1.250 KWD",
        "KWD 1,250 = 1250 KWD",
        "KWD 1.250/- = 1.250 KWD",
        "KD 23.750 = 23.750 KWD",
        "187,400 DT = 187.400 TND",
        "Kshs. 93,500/= = 93500 KES",
        "650,000/= = 650000 None",
        "Rs 2.5 lakh = 250000 INR",
        "৳24,650 = 24650 BDT",
        "$1,284.00 M.N. = 1284.00 MXN",
    ],
)
def test_an_amount_is_read_whole_with_its_currency(line):
    written, expected = line.split(" = ")
    found = find_amounts(f"The sum of {written} is owed.")
    assert [(one.text, f"{one.value} {one.currency}") for one in found] == [(written, expected)]


@pytest.mark.parametrize(
    "text",
    [
        "Order 84.20",
        "room R12",
        "vitamin K2",
        "form P60",
        "N95 mask",
        "PHP 8.1",
        "Fr. 31.07.2026",
        "EUR-2026",
        "20% off",
    ],
)
def test_a_number_without_a_currency_is_not_an_amount(text):
    assert find_amounts(text) == []


@pytest.mark.parametrize("text", ["Qty 2 $15.00 $30.00", "15,00 € 30,00 €", "$15.00-$30.00", "15 € 30 €"])
def test_neighbours_keep_their_own_signs(text):
    assert [found.value for found in find_amounts(text)] == [15, 30]


def test_a_bare_dollar_is_settled_only_by_evidence():
    assert dollar_currency("Pay $5", "energy.com.au") == "AUD"
    assert dollar_currency("Pay $5. Prices are in USD.", "energy.com.au") == "USD"
    assert dollar_currency("Pay $5 in USD or CAD", "energy.ca") is None
    assert dollar_currency("Pay $5", "energy.com") is None
    assert [found.currency for found in find_amounts("$5, US$6, 7 kr", dollar="AUD")] == ["AUD", "USD", None]


def test_a_label_makes_a_bare_number_an_amount_only_if_it_looks_like_money():
    assert amount_after_label("Amount due: 1,084.20", 10).value == Decimal("1084.20")
    assert amount_after_label("Amount due 31 July", 10) is None
    assert amount_after_label("Amount due 31.07.2026", 10) is None


@quick
@given(st.integers(0, 10**11), st.sampled_from([",.", ".,", " ,", "'."]), st.sampled_from(["€{}", "{} EUR"]))
def test_any_sum_is_read_back_in_any_format(cents, marks, layout):
    value = Decimal(cents).scaleb(-2)
    written = layout.format(f"{value:,.2f}".translate(str.maketrans(",.", marks)))
    assert [found.value for found in find_amounts(f"Pay {written}.")] == [value]


@quick
@given(st.lists(st.sampled_from([*"019,.-$€ kR٣", "EUR", "CR", "000"]), max_size=30).map("".join))
def test_any_text_gives_ordered_spans_of_itself(text):
    end = 0
    for found in find_amounts(text):
        assert found.start >= end
        assert text[found.start : found.end] == found.text
        end = found.end
