"""Each test holds a pair that differs only in what makes an obligation the reader's."""

import pytest

from tests.support.judged import FRIEND, judged

CHAT = (
    "The hall has a new roof, and the garden looks well after the rain we had over the winter months.\n\n" * 7
)


def outcome(text, *args, **more):
    finding = judged(text, *args, **more)
    return finding.visibility, finding.due and str(finding.due), finding.amount and str(finding.amount)


def test_an_all_clear_about_something_else_leaves_a_bill_as_it_is():
    bill = "Your fee of $90.00 is due on 12 March."
    assert outcome(f"No action is needed about the parking permit. {bill}") == ("act", "2026-03-12", "90.00")
    assert outcome(f"{bill} You are on autopay, so no action is needed.")[0] != "act"


@pytest.mark.parametrize(
    ("lifted", "standing"),
    [
        ("Your parking fine of $60 has been withdrawn.", "Your parking fine of $60 has not been withdrawn."),
        (
            "Your overdue balance is now cleared.",
            "The late fee was waived. Your overdue balance is still unpaid.",
        ),
        ("Votre amende de 35 € est annulée.", "Votre amende de 35 € est annulée si vous payez la taxe."),
    ],
)
def test_a_burden_that_is_lifted_is_no_alarm_while_one_that_stands_is(lifted, standing):
    assert outcome(lifted, "Ref 55120")[0] != "act"
    assert outcome(standing, "Ref 55120")[0] == "act"


def test_deep_in_a_long_letter_only_a_sentence_with_particulars_is_act():
    assert outcome(f"{CHAT}Please pay the $300 fee by 12 March.") == ("act", "2026-03-12", "300")
    assert outcome(f"{CHAT}The roofer joked that his invoice is overdue.")[0] != "act"


def test_an_authority_is_known_by_its_name_on_any_domain():
    text = "Please send us your birth dates by 2 April."
    assert judged(text, sender="Pensions Office <post@vale.example>").kind == "legal"
    assert outcome(text, sender="Pensions Office <post@vale.example>")[0] == "act"
    assert outcome(text, sender="Vale Choir <post@vale.example>")[0] == "review"


@pytest.mark.parametrize(
    "table",
    [
        "Amount due\n$84.20\n\nDue date\n12 March 2026",
        "Amount due\n\n$84.20\n\nDue date\n\n12 March 2026",
        "Amount due | Due date\n$84.20 | 12 March 2026",
        "Amount due ........ $84.20\nPay by ........ 12 March 2026",
    ],
)
def test_a_label_reaches_its_value_in_any_layout(table):
    assert outcome(table) == ("act", "2026-03-12", "84.20")


@pytest.mark.parametrize(
    "text",
    [
        "The balance must be paid by 12 March.",
        "You have 3 days to pay the fee.",
        "Respond by 12 March or we'll refund the buyer.",
        "Your payment failed. Your account will be suspended on 12 March.",
        "Your bill is overdue. Service is subject to disconnection after 12 March.",
        "Your report was due on 2 March. We have extended it to 12 March.",
    ],
)
def test_a_deadline_is_read_from_the_grammar_around_it(text):
    assert outcome(text)[:2] == ("act", "2026-03-12")


def test_a_round_span_gives_way_to_the_date_that_it_stands_for():
    text = "Your licence is current until 12 May 2026."
    assert outcome(text, "Your licence expires in two months")[1] == "2026-05-12"


def test_the_day_of_money_that_comes_to_you_is_no_deadline():
    assert outcome("Your deposit of $400 is due back to you by 12 March.")[:2] != ("act", "2026-03-12")
    assert outcome("Your deposit of $400 is due by 12 March.")[:2] == ("act", "2026-03-12")


@pytest.mark.parametrize(
    ("text", "owed"),
    [
        ("Please pay the $150 deposit by 12 March. The fee of $600 is due on 4 April.", "150"),
        ("Your payment is overdue. The balance is $800, of which $70 is due now.", "70"),
        ("Labour $200\nParts $45\n$245\n\nPlease pay by 12 March.", "245"),
        ("GST of $19.60 is payable by 12 March before we can release your parcel.", "19.60"),
    ],
)
def test_the_sum_is_the_one_that_belongs_to_the_deadline(text, owed):
    assert outcome(text)[2] == owed


def test_what_is_left_of_a_loan_is_no_bill_but_what_is_left_of_a_bill_is():
    receipt = "We received your payment of $200.00. Remaining balance: $5,100.00"
    assert judged(receipt, "Your loan").payment == "paid"
    assert judged(receipt, "Your kitchen").kind == "bill"


def test_a_labelled_direct_debit_is_automatic_but_an_offer_of_one_is_not():
    bill = "Amount due: $84.20\nDue date: 12 March\n\n"
    assert outcome(f"{bill}Payment method: Direct Debit")[0] == "note"
    assert outcome(f"{bill}Payment method: cheque or direct debit")[0] == "act"


def test_a_finding_names_the_words_that_raised_it():
    finding = judged("If the key isn't here on Thursday, then we can't open the hall.", sender=FRIEND)
    assert "its wording +" in finding.matched_evidence[0].sentence
