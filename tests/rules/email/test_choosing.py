from datetime import date

import pytest

from tests.support.judged import FRIEND, judged, rule_ids, with_points

TWO_SUMS = "Your payment for the $420.00 order was declined. Please pay $105.00 now to avoid a $15.00 fee."
COURT = (
    "The judge has ordered both parties to file sworn statements. "
    "Please sign yours and return it to me by 30 March, or the tribunal may strike out your claim."
)


def test_the_points_find_a_deadline_that_no_label_marks():
    text = "I need your signed form. Thursday is the last day, and after that the place goes to someone else."
    assert judged(text, sender=FRIEND).due == date(2026, 3, 12)


def test_the_points_never_put_off_a_labelled_deadline():
    text = "Please pay your bill of $84.20 by 12 March. Your next reading is on 28 April."
    assert judged(text, judge=with_points(days={99: "=april"})).due == date(2026, 3, 12)


def test_the_points_may_bring_a_deadline_forward():
    text = "Your bill of $84.20 is due on 28 April. Your discount needs payment on 12 March."
    assert judged(text, judge=with_points(days={99: "=march"})).due == date(2026, 3, 12)


def test_a_far_day_with_few_points_does_not_put_off_a_demand():
    text = "You must pay the $524.00 that you owe. The new tenants move in on 30 June."
    doubtful, sure = (judged(text, judge=with_points(days={points: "any"})) for points in (0, 99))
    assert (doubtful.visibility, doubtful.due) == ("act", None)
    assert (sure.visibility, sure.due) == ("review", date(2026, 6, 30))


@pytest.mark.parametrize(
    ("text", "owed"),
    [
        (TWO_SUMS, "105.00"),
        (
            "The bill was $507.60. You paid $95.00 on the day, leaving $412.60. Please pay by 13 March.",
            "412.60",
        ),
        ("Your account is at -$27.50 and needs to be paid. Please add funds today.", "27.50"),
        (
            "Minimum payment due: $35.00\nDue date: 12 March\nCredit limit: $900.00\nAvailable: $865.00",
            "35.00",
        ),
    ],
)
def test_the_sum_owed_is_chosen_from_the_others(text, owed):
    assert str(judged(text).amount) == owed


def test_a_friend_may_leave_out_the_currency_but_a_house_number_is_no_sum():
    owed = judged("The bills came to 93.40 each. Please send me your 93.40 by Friday.", sender=FRIEND)
    other = judged("Please drop the key at number 140 by Friday.", sender=FRIEND)
    assert (str(owed.amount), owed.currency, other.amount) == ("93.40", None, None)


def test_a_legal_matter_has_the_long_horizons_whoever_writes():
    finding = judged(COURT, "Your statement", FRIEND)
    assert (finding.kind, finding.visibility, finding.due) == ("legal", "act", date(2026, 3, 30))


def test_only_its_wording_makes_a_request_legal():
    text = "Please sign the form and return it to me by 30 March."
    plain, legal = (judged(text, sender=FRIEND, judge=with_points(legal_from=n)) for n in (999, -999))
    assert (plain.visibility, legal.visibility) == ("review", "act")
    assert legal.kind == "legal" and "general.legal-wording" in rule_ids(legal)
    assert judged(text, sender=FRIEND).kind != "legal"


def test_mail_that_only_the_score_shows_gives_its_day_and_does_not_rise():
    judge = with_points(review_from=-999, doubt_below=-999, act_from=999, certain_from=999)
    text = "The locker is yours until Friday 13 March. After that the parcel goes back."
    finding = judged(text, judge=judge, today=date(2026, 3, 13))
    assert (finding.rule_id, finding.visibility) == ("general.signals", "review")
    assert finding.due == date(2026, 3, 13)


@pytest.mark.parametrize(("payment", "left", "shown"), [("312.00", "0.00", False), ("12.00", "300.00", True)])
def test_an_invoice_that_shows_its_own_payment_asks_for_nothing(payment, left, shown):
    text = f"Due date 12 March\nTotal £312.00\nCard £{payment}\nAmount due £{left}"
    assert (judged(text, "Invoice 2417").visibility == "act") is shown


def test_a_nil_line_under_a_total_does_not_pay_it():
    finding = judged("Total £312.00\nDue date 12 March\nOverdue amount: £0.00", "Invoice 2417")
    assert (finding.visibility, str(finding.amount)) == ("act", "312.00")


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("Bitte überweisen Sie den Beitrag von 75 € bis 16. Jänner 2027 auf das Konto.", "2027-01-16"),
        ("Merci de nous envoyer le formulaire jeudi dernier délai, sinon la place est perdue.", "2026-03-12"),
    ],
)
def test_a_regional_or_idiomatic_deadline_is_read(text, due):
    assert str(judged(text).due) == due


@pytest.mark.parametrize(
    "text",
    [
        "Statement balance: £1,284.55\nMinimum payment due: £35.00\nPayment due date: March 19, 2026",
        "Saldo total: $1,284.55 MXN\nPago mínimo: $35.00 MXN\nFecha límite de pago: 19 de marzo",
    ],
)
def test_a_cards_statement_gives_its_balance_so_that_paying_in_full_closes_it(text):
    assert str(judged(text, "Your statement").amount) == "1284.55"


def test_a_hearing_is_not_lost_behind_the_day_to_file_by():
    text = "Your hearing is scheduled for April 14, 2026. You must appear in person."
    both = judged(
        f"{text} Any documents must be filed by April 7, 2026.", "Notice", "Court <clerk@court.gov>"
    )
    assert both.due == date(2026, 4, 7)
    assert both.remarks[0] == "It also names a later day to appear on, April 14, 2026."
    assert judged(text, "Notice", "Court <clerk@court.gov>").remarks == ()


def test_a_plain_bill_is_no_legal_matter_for_being_called_a_notice():
    finding = judged("Payment of $120.00 is due by 2026-04-02.", "Notice", "x@example.com")
    assert (finding.kind, finding.visibility) == ("bill", "review")
