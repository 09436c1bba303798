"""Mail that speaks of two payments, or of another day than its own."""

from decimal import Decimal

import pytest

from tests.support.desk import finding_of, mail, on


def test_a_thank_you_does_not_hide_the_next_payment(desk):
    desk.receive(1, "Your loan", "Thanks for your payment. Your next payment of $310.00 is due on July 5.")
    item = desk.only(1)
    assert (item.visibility, item.due, item.amount) == ("act", on(5), Decimal("310.00"))


@pytest.mark.parametrize(
    "text",
    [
        "Thank you for your payment of £120.00, received on 3 June 2026 for your May bill.",
        "Thank you for your payment of £120.00 received on 3 June 2026. "
        "Your next payment of £120.00 is due on 8 July 2026.",
    ],
)
def test_thanks_for_last_months_payment_leave_this_months_bill_open(desk, text):
    desk.receive(1, "Your bill", "Your bill of £120.00 is due on 8 July 2026.")
    desk.receive(3, "Your account", text)
    assert desk.only(3).due == on(8)


def test_a_receipt_that_dates_its_payment_after_the_bill_closes_it(desk):
    desk.receive(1, "Your bill", "Your bill of £120.00 is due on 8 July 2026.")
    desk.receive(3, "Your account", "Thank you for your payment of £120.00, received on 2 July 2026.")
    assert desk.brief(3) == []


@pytest.mark.parametrize(
    "text",
    [
        "Statement balance: $0.00\nMinimum payment due: $0.00\nPayment due date: 5 July 2026",
        "Your account is £25.00 in credit. Amount due: -£25.00. Due date: 5 July 2026.",
    ],
)
def test_a_statement_with_nothing_owed_is_no_bill(text):
    finding = finding_of(mail(1, "Your statement", text))
    assert (finding.visibility == "act", finding.amount) == (False, None)


@pytest.mark.parametrize(
    ("note", "bill", "due"), [("For you.", "in 14 days", 6), ("Please pay this by tomorrow.", "soon", 4)]
)
def test_a_forwarded_bill_counts_from_its_own_day(note, bill, due):
    inner = "From: Water <bills@water.example>\nDate: Mon, 22 Jun 2026 09:00\nSubject: Your bill"
    text = f"{note}\n\n---------- Forwarded message ----------\n{inner}\n\nYour bill of £50.00 is due {bill}."
    assert finding_of(mail(3, "Fwd: Your bill", text, sender="kim@postbox.example")).due == on(due)


def test_an_ambiguous_date_is_not_long_overdue_while_one_reading_is_ahead(desk):
    desk.receive(5, "Your bill", "Your bill of $80.00 is due 07/08/2026.")
    desk.brief(5)
    assert [desk.only(day).long_overdue for day in (30, 53)] == [False, True]


def test_a_vague_follow_up_leaves_the_bill_its_title(desk):
    desk.receive(1, "Invoice INV-5501", "Invoice INV-5501 for $80.00 is due on 6 July 2026.")
    title = desk.only(1).title
    desk.receive(
        2, "Your order", "Once we have received your payment for invoice INV-5501 we will ship your order."
    )
    assert desk.only(2).title == title
