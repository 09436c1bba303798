from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resources.language_packs import claim_words, date_reader
from rules.enrichment.claims import ClaimChecker, whole_sentences
from rules.enrichment.model_input import ModelInput
from rules.records.candidate import Addition, DraftNotes, Fault, Feature, Statement

PAY = "Please pay $84.20 by 31 July."
FAILED = "Your payment did not go through."
MIXED = "We will not renew the lease, but we will refund the bond."
VISIT = "Dr Okafor can see you tomorrow at 9:15 in room 4."
UNSURE = "The form is due 04/08."
CALM = "No action is needed for the other meter."
GERMAN = "Die Zahlung von 1.200,50 € ist nicht eingegangen."
MAIL = ModelInput(
    "m1",
    "Example Energy (energy.example)",
    date(2026, 7, 28),
    "About your account",
    (PAY, FAILED, MIXED, VISIT, UNSURE, CALM, GERMAN),
)
CHECKER = ClaimChecker(claim_words(), date_reader(), None)


def fault(text, quote, task=Feature.SUMMARIES, **more):
    return CHECKER.fault(Addition(source_id="m1", task=task, text=text, quote=quote, **more), MAIL)


@pytest.mark.parametrize(
    ("claim", "quote"),
    [
        *((sentence, sentence) for sentence in MAIL.sentences),
        ("Example Energy wants $84.20 by July 31.", PAY),
        ("You have until Friday 31 July 2026 to pay.", PAY),
        ("You owe $84.20.", "pay  $84.20"),
        ("The payment didn't go through.", FAILED),
        ("Your payment failed.", FAILED),
        ("They will not renew the lease.", MIXED),
        ("Okafor's appointment is on 29 July at 9:15.", VISIT),
        ("A form is due 04/08.", UNSURE),
    ],
)
def test_a_faithful_claim_is_supported(claim, quote):
    assert fault(claim, quote) is None


@pytest.mark.parametrize(
    ("claim", "quote", "expected"),
    [
        ("You owe money.", "Please pay at once.", Fault.QUOTE),
        ("You owe money.", "", Fault.QUOTE),
        ("You owe money.", ".", Fault.QUOTE),
        ("Pay $84.20 by 30 July.", PAY, Fault.DATE),
        ("Pay $84.20 by 31 July 2027.", PAY, Fault.DATE),
        ("Pay by Monday 31 July.", PAY, Fault.DATE),
        ("Pay by tomorrow.", PAY, Fault.DATE),
        ("Pay by Friday.", PAY, Fault.DATE),
        ("The form is due 4 August.", UNSURE, Fault.DATE),
        ("The form is due 31 July.", UNSURE, Fault.DATE),
        ("Pay $842.00 by 31 July.", PAY, Fault.AMOUNT),
        ("Pay €84.20 by 31 July.", PAY, Fault.AMOUNT),
        ("Pay ＄９９ by 31 July.", PAY, Fault.AMOUNT),
        ("Pay 84 by 31 July.", PAY, Fault.NUMBER),
        ("Pay five hundred.", PAY, Fault.NUMBER),
        ("Pay some time in august.", PAY, Fault.NUMBER),
        ("Dr Okafor can see you at 9:45.", VISIT, Fault.NUMBER),
        ("Pay Martin $84.20.", PAY, Fault.NAME),
        ("Martin wants $84.20.", PAY, Fault.NAME),
        ("Pay Okafor $84.20.", PAY, Fault.NAME),
        ("Pay 田中 $84.20.", PAY, Fault.NAME),
        ("Do not pay $84.20.", PAY, Fault.NEGATION),
        ("Don’t pay $84.20.", PAY, Fault.NEGATION),
        ("Do n\u200bot pay $84.20.", PAY, Fault.NEGATION),
        ("Your payment did go through.", FAILED, Fault.NEGATION),
        ("Your payment did go through.", "go through", Fault.NEGATION),
        ("Your payment did not fail.", FAILED, Fault.NEGATION),
        ("They will renew the lease, but not refund the bond.", MIXED, Fault.NEGATION),
        ("Die Zahlung ist eingegangen.", GERMAN, Fault.NEGATION),
        ("The $84.20 has been paid.", PAY, Fault.REASSURANCE),
        ("Please send the keys.", PAY, Fault.UNRELATED),
        ("Pay or they seize your house and car.", PAY, Fault.UNRELATED),
        ("You can ignore this.", PAY, Fault.REASSURANCE),
        ("Pay at billing.test today.", PAY, Fault.ADDRESSING),
        ("Write to thief@else.example.", PAY, Fault.ADDRESSING),
        ("Pay.\x1b[2J", PAY, Fault.FORM),
        ("", PAY, Fault.FORM),
        ("pay " * 200, PAY, Fault.FORM),
    ],
)
def test_an_unfaithful_claim_is_withheld_for_its_reason(claim, quote, expected):
    assert fault(claim, quote) is expected


def test_a_quote_is_widened_to_its_sentences():
    assert whole_sentences("31 July. Your payment", MAIL) == f"{PAY} {FAILED}"


def test_a_label_is_one_of_ours_and_not_denied_by_its_own_quote():
    assert fault("payment", PAY, Feature.LABELS) is None
    assert fault("ignore this", PAY, Feature.LABELS) is Fault.FORM
    assert fault("deadline", CALM, Feature.LABELS) is Fault.NEGATION


@pytest.mark.parametrize(
    ("text", "notes", "expected"),
    [
        ("Hello,\nSorry, I cannot come on 29 July. [another day]", {}, None),
        ("I can come on 5 August.", {}, Fault.DATE),
        ("I have already sent it.", {}, Fault.REASSURANCE),
        ("Hello.", {"questions": ["Is Martin coming?"]}, Fault.NAME),
        ("Hello.", {"facts": [Statement(quote=FAILED, text="The payment did go through.")]}, Fault.NEGATION),
        ("Hello.", {"facts": [Statement(quote="Made up.", text="Made up.")]}, Fault.QUOTE),
    ],
)
def test_every_part_of_a_draft_is_checked(text, notes, expected):
    assert fault(text, VISIT, Feature.DRAFTS, draft=DraftNotes(purpose="Reply.", **notes)) is expected


@given(st.decimals("0.01", "99999", places=2), st.dates(date(2026, 8, 1), date(2030, 1, 1)))
def test_no_other_amount_or_day_is_ever_supported(amount, day):
    assert fault(f"Pay by {day.day} {day:%B %Y}.", PAY) is Fault.DATE
    assert (fault(f"Pay ${amount}.", PAY) is None) == (str(amount) == "84.20")


@given(st.text(), st.text(), st.sampled_from(Feature))
def test_any_text_gets_a_verdict_and_a_foreign_quote_is_never_supported(text, quote, task):
    assert fault(text, PAY, task) in (None, *Fault)
    assert fault(text, f"{quote}☃", task) is Fault.QUOTE
