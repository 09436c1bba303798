from datetime import date

import pytest

from fixtures.labelled import packaged_cases
from tests.support.judged import FRIEND, SENT_ON, case, envelope, packaged_judge


def digest(text, *args, **more):
    return packaged_judge().identity_digest(envelope(text, *args, **more).content, SENT_ON)


@pytest.mark.parametrize(
    "text",
    [
        "My passport number is PA1234567, for the booking.",
        "Passnummer: C01X00T47",
        "Mi DNI es 12345678Z",
        "SSN 078-05-1120",
        "P<UTOERIKSSON<<ANNA<MARIA<<<<<<<<<<<<<<<<<<<",
        "Your visa has been granted.",
        "Votre titre de séjour expire le 2 avril 2026.",
    ],
)
def test_identity_matter_in_the_text_is_recognised(text):
    assert digest(text) is not None


@pytest.mark.parametrize(
    "name", ["passport.pdf", "SamPassportScan.jpg", "drivers_licence_front.png", "Reisepass.pdf"]
)
def test_a_scan_is_recognised_by_its_name_and_is_review(name):
    assert digest("Here it is.", sender=FRIEND, attachments=(name,)).signals[0] == "document_attached"
    assert (
        case("Here it is.", sender=FRIEND, attachments=(name,)).judged_by(packaged_judge()).visibility
        == "review"
    )


@pytest.mark.parametrize(
    ("text", "more"),
    [
        ("Your Visa card ending 4411 expires in April.", {}),
        ("Paid with Visa.", {"attachments": ("visa-card-statement.pdf", "boarding-pass.pdf")}),
        ("In this episode: visa rules and passport tips. Listen now.", {"bulk": True}),
        ("Remember to bring your passport.", {}),
        ("What a passport 2026 costs abroad", {}),
    ],
)
def test_other_senses_and_advice_keep_their_text(text, more):
    assert digest(text, **more) is None


def test_the_digest_keeps_the_expiry_and_neither_the_birth_date_nor_the_number():
    kept = digest("Date of birth: 4 May 1988\nPassport no. PA1234567\nYour visa expires on 2 April 2026.")
    assert [(day.role, day.date) for day in kept.dates] == [("expiry", date(2026, 4, 2))]
    assert "PA1234567" not in kept.model_dump_json()


def test_a_reassuring_grant_letter_keeps_its_expiry_and_loses_its_text():
    assert digest("Your visa has been granted. No action is required.") is not None
    letter = case("Your visa is granted, and expires on 9 March 2029. No action is required.")
    finding = letter.judged_by(packaged_judge())
    assert (finding.kind, finding.due, finding.urgent) == ("legal", date(2029, 3, 9), False)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("Your temporary visa expires on 2 April.", "visa expires"),
        ("Ihr Reisepass läuft am 2. April ab.", "passport expires"),
        ("Votre titre de séjour expire le 2 avril.", "permit expires"),
    ],
)
def test_the_title_names_the_document_although_the_text_is_gone(text, title):
    assert case(text).judged_by(packaged_judge()).title == f"Brook Energy: {title}"


def test_the_digest_alone_gives_the_verdict_that_the_text_would():
    judge = packaged_judge()
    withheld = [
        each for each in packaged_cases() if judge.identity_digest(each.envelope().content, each.sent.date())
    ]
    assert len(withheld) >= 10
    for each in withheld:
        whole, kept = judge.judge(each.envelope(), each.sent.date()), each.judged_by(judge)
        assert (kept.due, kept.amount) == (whole.due, whole.amount), each.id
        assert kept.visibility == max(whole.visibility, type(whole.visibility).REVIEW), each.id


def test_an_expiry_is_not_lost_behind_the_day_to_answer_by():
    asked = "We are considering your visa application. Please upload your payslips by 19 March 2026."
    finding = case(f"{asked} Your current visa expires on 30 April 2027.").judged_by(packaged_judge())
    assert finding.due == date(2026, 3, 19) and "a later expiry, 2027-04-30" in finding.remarks[0]
    assert case(f"{asked} We close on 30 April 2027.").judged_by(packaged_judge()).remarks == ()
