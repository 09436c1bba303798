from datetime import date, timedelta
from decimal import Decimal

import pytest

from rules.finance.surveyor import FinanceSurveyor
from rules.finance.totals import recounted, totals
from tests.support.bank_lines import TODAY, Bank, line, monthly
from tests.support.spending_years import household

PAY = monthly("SALARY NORTHWIND", ["3100"] * 5, last=date(2026, 6, 15))


def shopping(start, end):
    return [line(ago, "GROCER", f"-{40 + ago}.15") for ago in range(start, end - 1, -3)]


RAISED = {
    "a plan costs more": (monthly("STREAMBOX", ["-15.99"] * 3 + ["-18.99"]), "price_rise"),
    "one of a firm's two plans costs more": (
        monthly("PEARSTORE", ["-4.49"] * 4 + ["-4.99"])
        + monthly("PEARSTORE", ["-12.99"] * 5, date(2026, 7, 2)),
        "price_rise",
    ),
    "a purchase is charged twice": (
        [line(4, "SHOE SHOP 01", "-129"), line(3, "SHOE SHOP 02", "-129")],
        "duplicate_charge",
    ),
    "a small plan is charged twice": (
        [*monthly("TUNEFUL", ["-5.99"] * 4), line(13, "TUNEFUL", "-5.99")],
        "duplicate_charge",
    ),
    "a bill leaps": (monthly("POWER", ["-91", "-120", "-104", "-98", "-410"]), "unusual_change"),
    "a payment dwarfs the others": ([*shopping(100, 1), line(2, "JEWELLER", "-4200")], "unusual_change"),
    "pay shrinks": (monthly("SALARY NORTHWIND", ["3100"] * 4 + ["1900"]), "unusual_change"),
    "pay fails to come": (PAY + shopping(60, 1), "missed_income"),
    "a yearly charge is near": (
        monthly("SAFEHOME INSURANCE", ["-600", "-640"], date(2025, 8, 10), 12),
        "renewal",
    ),
    "a charge calls itself yearly": ([line(355, "CLUB ANNUAL MEMBERSHIP", "-90")], "renewal"),
}
QUIET = {
    "a variable bill": monthly("POWER", ["-91", "-120", "-104", "-104", "-131"]),
    "two coffees": [line(3, "KETTLE", "-4.50")] * 2,
    "two coffees in yen": [line(3, "KETTLE", "-480", "JPY")] * 2,
    "two invoices of one sum": [line(3, "PLUMBER INV 101", "-150"), line(3, "PLUMBER INV 102", "-150")],
    "two children's fees": monthly("SWIM SCHOOL", ["-68"] * 4) * 2,
    "a duplicate that was refunded": [line(9, "SHOE SHOP", "-129")] * 2
    + [line(2, "REFUND SHOE SHOP", "129")],
    "statements that end before payday": PAY + shopping(60, 16),
    "pay under a new name": [*PAY, *shopping(60, 1), line(14, "NW GROUP PAYROLL", "3100")],
    "a renewal whose last turn was skipped": monthly(
        "SAFEHOME INSURANCE", ["-600"] * 2, date(2024, 8, 10), 12
    ),
    "a shop visited two summers running": monthly("BEACH GRILL", ["-61.50", "-58"], date(2025, 8, 10), 12),
}


@pytest.mark.parametrize(("lines", "rule"), RAISED.values(), ids=RAISED)
def test_what_is_odd_is_raised_once_and_not_years_later(lines, rule):
    bank = Bank(*lines)
    assert bank.raised() == [rule]
    assert bank.raised(TODAY + timedelta(days=730)) == []


@pytest.mark.parametrize("lines", QUIET.values(), ids=QUIET)
def test_what_is_ordinary_raises_nothing(lines):
    assert Bank(*lines).raised() == []


def test_income_is_not_missed_in_a_gap_between_two_statements():
    assert Bank(*PAY, *shopping(60, 22)).add(shopping(7, 1)).raised() == []


def test_income_is_missed_across_monthly_files_that_name_no_account():
    assert Bank(*PAY, *shopping(60, 30)).add(shopping(28, 1)).raised() == ["missed_income"]


def test_a_finding_is_restated_unchanged_after_an_overlapping_import():
    lines = monthly("STREAMBOX", ["-15.99"] * 3 + ["-18.99"])
    bank = Bank(*lines)
    before = bank.survey().findings
    assert before[0].remarks == ("Up from 15.99 AUD to 18.99 AUD on 15 Jul 2026; paid monthly.",)
    assert (
        bank.add([*lines[1:], line(1, "GROCER", "-20")]).survey(TODAY + timedelta(days=7)).findings == before
    )


def test_three_ordinary_years_raise_nothing_and_both_methods_agree_on_their_totals():
    bank = Bank()
    for number, lines in household(1, days=3 * 365).items():
        bank.add(lines, account=number)
    assert bank.raised() == []
    span = bank.book().entries, date(2025, 1, 1), TODAY
    assert totals(*span) == recounted(*span) != []


def test_cash_due_holds_live_charges_and_no_cancelled_one():
    rent = [line(ago, "BAYSIDE REALTY", "-900") for ago in range(60, 0, -14)]
    bank = Bank(
        *rent, *monthly("POWER", ["-91", "-120", "-104"]), *monthly("GYM", ["-40"] * 4, date(2026, 6, 3))
    )
    assert [(str(each.day), each.about.name, each.size) for each in bank.book().cash_due] == [
        ("2026-08-08", "Bayside Realty", 900),
        ("2026-08-15", "Power", 104),
        ("2026-08-22", "Bayside Realty", 900),
    ]


def test_a_habit_that_drifts_through_the_month_is_no_recurring_charge():
    assert Bank(*(line(ago, "BARBER", "-35") for ago in range(150, 0, -35))).book().series == []


def test_a_charge_that_a_weekend_moved_into_the_next_month_keeps_its_day():
    days = [date(2026, 2, 28), date(2026, 3, 30), date(2026, 4, 30), date(2026, 6, 1)]
    [series] = Bank(*(line(day, "GYM", "-40") for day in days)).book().series
    assert series.next_day == date(2026, 6, 30)


@pytest.fixture
def mixed():
    bank = Bank(
        line(12, "GROCER", "-1"),
        *[line(8, "SWEETS", "-0.10")] * 3,
        line(6, "HOTEL", "-70", "EUR"),
        line(1, "X", "-1"),
    )
    return bank.add(
        [line(9, "KIOSK", "-5", None), line(4, "Transfer to savings", "-50", None)], source="wallet"
    )


def test_a_summary_is_exact_and_never_adds_across_currencies(mixed):
    [week] = mixed.survey().bulletins
    assert (week.heading, week.once) == ("Money in the week to 26 Jul 2026", True)
    assert week.lines == (
        "Spent 0.30 AUD.",
        "Spent 70.00 EUR.",
        "Spent 5.00 from wallet; moved to own accounts 50.00.",
    )


def test_a_summary_names_an_account_whose_statements_stop_short(mixed):
    mixed.add([line(30, "BOOKS", "-8"), line(15, "BOOKS", "-9")], source="card")
    assert mixed.survey().bulletins[0].lines[-1] == "The statements cover only part of it for: card."


def test_the_audit_catches_a_total_that_is_one_cent_out(mixed, monkeypatch):
    surveyor = FinanceSurveyor(mixed.settings)
    assert surveyor.audit(mixed.survey(), mixed.envelopes) == []
    monkeypatch.setattr(
        "rules.finance.surveyor.totals",
        lambda *span: [each._replace(spent=each.spent + Decimal("0.01")) for each in totals(*span)],
    )
    [fault] = surveyor.audit(mixed.survey(), mixed.envelopes)
    assert "the week to 26 Jul 2026" in fault


def test_stale_statements_are_asked_about_in_the_same_words_and_get_no_summary():
    bank = Bank(*shopping(60, 1))
    assert bank.survey().questions == ()
    later, much_later = (bank.survey(TODAY + timedelta(days=days)) for days in (60, 200))
    assert [each.code for each in later.questions] == ["statements_stale"]
    assert later.questions == much_later.questions
    assert much_later.bulletins == ()
