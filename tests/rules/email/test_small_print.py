"""Full-length mail: the help, terms and warnings around a notice raise nothing, and hide nothing."""

import pytest

from tests.support.judged import FRIEND, judged, rule_ids, with_points

TABLE = "Plan | Home 100 | one month\nRouter | included\nDelivery | included\n" * 7
NOTICE = f"Welcome to Brook. Everything is set up.\n\n{TABLE}"
RECEIPT = f"Thank you for your payment of $42.00. This is your receipt.\n\n{TABLE}"
SMALL_PRINT = [
    "Billing terms\nOverdue amounts bear interest at prime plus 2%.",
    "Good to know\nAccounts that remain unpaid after the due date may be suspended, with a fee of $25.00.",
    "Common questions\nSmell gas? Open the windows and turn off the gas supply at the meter.",
    "Need help?\nWhat the lights mean\nRed: no internet connection",
]


@pytest.mark.parametrize("section", SMALL_PRINT)
def test_a_section_below_a_notice_raises_nothing(section):
    assert judged(f"{NOTICE}\n{section}").visibility == "note"


@pytest.mark.parametrize("section", SMALL_PRINT)
def test_the_same_words_count_at_the_top(section):
    assert judged(section).visibility != "note"


@pytest.mark.parametrize(
    "section",
    [
        "Payments\nThe card we have on file was declined.",
        "Action required\nPlease sign and return the enclosed tenancy agreement.",
        "Terms\nFees may change.\n\nAlso\nThe hearing is listed for 19 March. Attendance is compulsory.",
        "Important\nUnless you send us the form within 7 days, your cover will be cancelled.",
        "Terms\nYour broadband service has been suspended.",
        "One more thing\nYour broadband service has been suspended.",
        "Second line\nThe sum of $18.00 is overdue and must be paid by 12 March.",
        "Your old line\nWe may suspend your service on 12 March unless you pay $18.00.",
    ],
)
def test_a_section_about_the_readers_own_case_is_shown(section):
    assert judged(f"{RECEIPT}\n{section}", "Your receipt").visibility != "note"


@pytest.mark.parametrize(
    ("section", "amount"),
    [
        ("Payment terms\nPlease pay $340.00 within 5 days.", "340.00"),
        ("Terms\nPlease pay $340.00 within 5 days.", "340.00"),
        ("Terms\nPayment of $340.00 is due within 5 days.", "340.00"),
        ("Fraud alert\nA suspicious payment of $340.00 was made. Please call us now.", "340.00"),
        ("Tax returns\nThe return must be filed within 5 days.", "None"),
    ],
)
def test_a_demand_under_a_heading_like_that_of_small_print_is_act(section, amount):
    finding = judged(f"Dear Sam,\n\nThank you for choosing Brook for the kitchen last month.\n\n{section}")
    assert (finding.visibility, str(finding.amount)) == ("act", amount)


def test_small_print_gives_no_sum_and_no_alarm_to_a_short_notice():
    terms = "Stay safe from fraud\nIf you did not make this payment, call us.\n\nTerms\nA late fee is $12.00."
    finding = judged(f"Here is your bill for account 4471820. Please pay it by 24 March.\n\n{terms}")
    assert (finding.kind, finding.visibility, finding.amount) == ("bill", "review", None)


def test_a_persons_letter_has_no_small_print():
    letter = "We had a lovely week by the sea, and the children swam every day. " * 8
    finding = judged(f"{letter}\n\nThe flat\nThe rent is overdue.", sender=FRIEND)
    assert "bill.overdue" in rule_ids(finding)


@pytest.mark.parametrize(
    ("line", "is_owed"),
    [
        ("Past due amount: $0.00", False),
        ("Balance outstanding | AED 0.00", False),
        ("Balance due 0", False),
        ("Unpaid tolls: none", False),
        ("Overdue amount: $20.00", True),
        ("Overdue amount: no later than Friday, please pay $20.00", True),
    ],
)
def test_a_label_with_nothing_after_it_owes_nothing(line, is_owed):
    finding = judged(f"Here is the summary for account 4471820.\n{line}", "Summary")
    assert any(each.startswith("bill.") for each in rule_ids(finding)) is is_owed


@pytest.mark.parametrize(
    ("table", "is_owed"),
    [
        ("Fees $190.50\nInsurance paid $190.50\nAmount due: $0.00\n\nRefer a friend and get $25.00.", False),
        ("Amount due by 12 March: $50.00\nAmount due now: $0.00", True),
        ("Amount due now: $0.00\nAmount due by 12 March: $50.00", True),
    ],
)
def test_a_nil_total_settles_a_statement_unless_another_sum_is_owed(table, is_owed):
    assert (judged(f"Payment due date: 12 March\n{table}", "Statement").kind == "bill") is is_owed


def test_a_quotation_of_several_sentences_is_an_example_only_in_mail_that_advises():
    quoted = '"Unusual login detected. Verify your identity today or your account will be suspended."'
    advice = judged(f"Scammers often write: {quoted} Just delete it.", "Staying safe")
    passed_on = judged(f"This was on your door: {quoted}", "Your post")
    assert "service.suspended" not in rule_ids(advice)
    assert "service.suspended" in rule_ids(passed_on)


def test_mail_that_calls_itself_an_advertisement_is_not_act():
    text, unscored = "You must renew your cover by 12 March.", with_points(certain_from=999)
    assert judged(text, judge=unscored).visibility == "act"
    assert judged(f"{text}\n\nThis is an advertisement.", judge=unscored).visibility == "review"


@pytest.mark.parametrize(
    ("rest", "kind"),
    [
        ("Your account is still $18.00 overdue.", "bill"),
        ("Your February invoice remains unpaid.", "bill"),
        ("The sum of $18.00 is overdue and must be paid by 12 March.", "bill"),
        ("The last $495.00 is due on 1 December.", "bill"),
        ("It covers your overdue invoice.", "payment"),
        ("That is the $42.00 due on 12 March.", "payment"),
        ("Any invoice of yours that remains unpaid may attract a fee.", "payment"),
    ],
)
def test_a_receipt_does_not_hide_what_is_still_owed(rest, kind):
    assert judged(f"We received your payment of $42.00.\n\n{rest}").kind == kind


def test_a_new_bill_is_not_hidden_by_the_last_ones_payment():
    text = (
        "Your new bill has been issued.\n\nPrevious balance $45.00\nPayment received, thank you -$45.00\n"
        "Home 100 $52.00\nTotal amount $52.00\nDue date 24 March 2026"
    )
    finding = judged(text, "March")
    assert (finding.kind, str(finding.due), str(finding.amount)) == ("bill", "2026-03-24", "52.00")


@pytest.mark.parametrize(("more", "kind"), [("", "payment"), ("\nPayment due date: 24 March", "bill")])
def test_a_new_balance_is_a_bill_only_if_something_is_due(more, kind):
    assert judged(f"We received your payment of $50.00.\nNew balance: $246.00{more}").kind == kind


@pytest.mark.parametrize(("autopay", "kind"), [("is set up", "payment"), ("is not set up", "bill")])
def test_autopay_that_is_not_set_up_leaves_a_bill(autopay, kind):
    assert judged(f"Amount to pay: $947.31, due 28 March. AutoPay {autopay} on this account.").kind == kind


def test_a_help_desks_thread_is_history():
    text = "That is all done now.\n\nPrevious messages\n\nPlease confirm the visit by 12 March."
    assert judged(text, "Re: Boiler").visibility == "note"
    assert judged(text, "Boiler").visibility != "note"


def test_a_tickets_comments_are_told_apart_by_their_heads():
    text = (
        "- Please type your reply above this line -\n\nMia, Mar 9, 2026, 9:00 AM GMT\n\n{}\n\n"
        "Mia, Mar 2, 2026, 2:10 PM GMT\n\n{}"
    )
    done, asks = "That is all sorted now.", "Please pay $84.20 by 12 March."
    assert judged(text.format(done, asks), "Re: Ticket").visibility == "note"
    assert judged(text.format(asks, done), "Re: Ticket").visibility == "act"


@pytest.mark.parametrize("greeting", ["", "\nYour request has been updated.\n----------\n"])
def test_only_a_tickets_newest_comment_counts(greeting):
    done = "The new router is working, so I am closing this. " * 6
    asks = "Please send us a photo of the router by 12 March. " * 6
    closed, waiting = (
        judged(
            f"## Please type your reply above this line ##\n{greeting}{new}\n----------\n{old}", "Re: Router"
        )
        for new, old in ((done, asks), (asks, done))
    )
    assert (closed.visibility, waiting.visibility) == ("note", "act")


def test_a_bank_that_sells_a_visa_card_means_it_by_your_visa():
    text = "Your Visa expires on 31 March. Upgrade now to our Visa Platinum, and earn rewards."
    office = "Immigration Service <notices@immigration.gov.example>"
    assert "identity.expiry" not in rule_ids(judged(text, bulk=True))
    assert "identity.expiry" in rule_ids(judged(text, "Hello", office, bulk=True))


@pytest.mark.parametrize(
    ("paid", "shown"), [("$600.00", True), ("Rs. 859.00", False), ("Rs. 85,900.00", True), ("¥ 400", False)]
)
def test_a_receipt_is_large_by_its_currency(paid, shown):
    assert (judged(f"We received your payment of {paid}.").visibility == "review") is shown
