import subprocess
import sys
import textwrap
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resources.rule_packs import email_judge
from rules.email.envelope import Withheld
from rules.horizons import standing
from rules.pacing import together
from rules.records.settings import Horizons, Settings
from tests.support.judged import FRIEND, SENT_ON, envelope, judged, packaged_judge

FAILED = "Your payment failed. Please pay $84.20 by 12 March."
PASSED = "mx.home.example; dmarc=pass header.from=brook.example"


def test_a_failed_payment_is_an_urgent_bill_with_its_particulars():
    finding = judged(f"{FAILED}\nInvoice no. A-2231, customer number 99120.")
    assert (finding.visibility, finding.kind, finding.payment, finding.urgent) == (
        "act",
        "bill",
        "failed",
        True,
    )
    assert (finding.title, finding.issuer) == ("Brook Energy: payment failed", "brook.example")
    assert (finding.due, finding.due_text, finding.amount) == (
        date(2026, 3, 12),
        "12 March",
        Decimal("84.20"),
    )
    assert (finding.references, finding.accounts) == (("A-2231",), ("99120",))
    assert finding.matched_evidence[0].sentence == "Your payment failed."


@pytest.mark.parametrize(("day", "visibility"), [(1, "review"), (22, "review"), (23, "act"), (30, "act")])
def test_a_bill_rises_as_its_day_nears(day, visibility):
    finding = judged("Please pay your bill of $92.40 by 30 April.", today=date(2026, 4, day))
    assert (finding.visibility, finding.kind, finding.urgent) == (visibility, "bill", False)


def test_a_relative_date_counts_from_the_message_and_not_from_today():
    assert judged("Your bill of $9 is due tomorrow.", today=date(2026, 6, 1)).due == date(2026, 3, 10)


@pytest.mark.parametrize(
    "text",
    [
        "Your payment of $84.20 is due on 12 March.",
        "Thanks for your last payment. Amount due: $84.20\nDue date: 12 March",
        "Your bill of $84.20 is due on 12 March. Once your payment has been received we will confirm it.",
        "Your bill of $84.20 is due on 12 March. If you pay by direct debit, it will be taken on 12 March.",
        "Ihre Zahlung über 84,20 € ist am 12. März fällig.",
    ],
)
def test_talk_of_payment_does_not_pass_a_bill_off_as_a_receipt(text):
    finding = judged(text)
    assert (finding.visibility, finding.kind, finding.amount) == ("act", "bill", Decimal("84.20"))


@pytest.mark.parametrize(
    ("text", "payment", "visibility"),
    [
        ("We have received your payment of $84.20.", "paid", "note"),
        ("Your payment of $840.20 was received.", "paid", "review"),
        ("We have refunded $84.20 to your card.", "refund", "note"),
        ("We received a partial payment of $84.20.", "partial", "note"),
        ("Your payment of $84.20 is scheduled for 12 March.", "scheduled", "note"),
        ("Your bill of $84.20 will be debited on 12 March.", "scheduled", "note"),
    ],
)
def test_a_payment_is_evidence_with_the_sum_paid(text, payment, visibility):
    finding = judged(text, "Invoice 2231")
    assert (finding.kind, finding.payment, finding.visibility) == ("payment", payment, visibility)
    assert f"${finding.amount}" in text and finding.references == ("2231",)


def test_a_bill_with_no_readable_date_says_so():
    finding = judged("Your new bill is ready to view.")
    assert (finding.visibility, finding.kind, finding.urgent, finding.due) == ("review", "bill", False, None)
    assert "wasn't read" in finding.remarks[0]


def test_an_ambiguous_deadline_keeps_both_readings_until_an_order_settles_it():
    text = "Your bill of $9.50 is due by 04/08/2026."
    open_ended = judged(text)
    assert open_ended.due is None and set(open_ended.due_candidates) == {date(2026, 4, 8), date(2026, 8, 4)}
    assert open_ended.visibility == "review" and "ambiguous_date" in open_ended.reason_codes
    settled = judged(text, judge=email_judge(Settings(date_order="dmy"))[0])
    assert settled.due == date(2026, 8, 4) and settled.remarks


def test_an_appointment_has_a_day_and_no_deadline():
    finding = judged("Your appointment is confirmed for 12 March.")
    assert (finding.kind, finding.happens_on, finding.due) == ("appointment", date(2026, 3, 12), None)


@pytest.mark.parametrize("change", ["to 19 March at 09:15", "from 12 March to 19 March"])
def test_a_moved_appointment_happens_on_its_new_day(change):
    finding = judged(f"Your appointment with Dr Osei has been moved {change}.")
    assert (finding.visibility, finding.happens_on, finding.due) == ("act", date(2026, 3, 19), None)


def test_a_change_to_a_trip_that_is_over_is_only_review():
    assert judged("Your train on 12 March was cancelled.").visibility == "act"
    assert judged("Your train on 2 March was cancelled.").visibility == "review"


def test_by_then_points_back_to_the_day_before_it():
    finding = judged("The movers come on Thursday. Could you send me the plan by then?", sender=FRIEND)
    assert (finding.visibility, finding.due) == ("act", date(2026, 3, 12))


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        ("Automatic reply: roof", "Thanks for writing."),
        ("Re: roof", "I'm away until 20 March. If it is urgent, please call Jo by Friday."),
        ("Re: toit", "Je suis actuellement absente et vous répondrai à mon retour."),
    ],
)
def test_an_out_of_office_reply_says_what_it_is(subject, text):
    finding = judged(text, subject, FRIEND)
    assert finding.visibility == "note" and "automatic_reply" in finding.reason_codes


@pytest.mark.parametrize(
    "sent",
    [
        {"authentication": "mx.home.example; dkim=pass header.d=other.example; dmarc=fail"},
        {"sender": "PayPal Support <help@mail.brook.example>"},
    ],
)
def test_a_doubtful_sender_is_capped_and_shown_with_its_real_domain(sent):
    finding = judged(FAILED, **sent)
    assert (finding.visibility, finding.capped) == ("review", True)
    assert "brook.example" in finding.remarks[0]
    assert judged("We have received your payment of $84.20.", **sent).capped


def test_junk_is_counted_unless_a_proven_and_known_sender_needs_action():
    rescued = judged(FAILED, folder="junk", known_sender=True, authentication=PASSED)
    assert (rescued.visibility, rescued.capped, rescued.kind) == ("review", True, "bill")
    assert "Junk" in rescued.remarks[-1]
    for lacking in ({"known_sender": True}, {"authentication": PASSED}):
        counted = judged(FAILED, folder="junk", **lacking)
        assert (counted.visibility, counted.kind) == ("note", "junk")


@pytest.mark.parametrize(
    ("text", "asks"),
    [("Is the van free?", True), ("Let me know the price.", True), ("Thanks!\n\n> Is the van free?", False)],
)
def test_sent_mail_records_whom_it_asked(text, asks):
    finding = judged(text, sender="operator@home.example", folder="sent", to=("ola@home.example",))
    assert (finding.kind, finding.visibility, finding.from_operator) == ("sent", "note", True)
    assert (finding.recipients, finding.asks) == (("ola@home.example",), asks)


def test_a_bill_forwarded_to_oneself_belongs_to_its_biller_and_a_correction_stays_sent():
    text = f"---------- Forwarded message ---------\nFrom: Brook <bills@mail.brook.example>\n\n{FAILED}"
    bill = judged(text, "Fwd: bill", "operator@home.example", folder="sent")
    assert (bill.visibility, bill.issuer) == ("act", "brook.example")
    assert judged(text, "cos done k3f9", "operator@home.example", folder="sent").kind == "sent"


def test_one_message_has_a_finding_of_its_own_in_each_kind_of_folder():
    assert judged(FAILED).finding_id == judged(FAILED, today=date(2027, 1, 1)).finding_id
    assert judged(FAILED).finding_id != judged(FAILED, folder="sent").finding_id


@pytest.mark.parametrize(
    ("withheld", "reason"),
    [(Withheld.UNREADABLE, "unreadable_message"), (Withheld.MIXED_WORK, "work_boundary_unclear")],
)
def test_withheld_mail_is_a_review_event(withheld, reason):
    finding = judged("", content={"withheld": withheld})
    assert (finding.visibility, finding.kind, finding.reason_codes) == ("review", "event", (reason,))


def test_a_critical_sender_is_act_unless_forged():
    judge = email_judge(Settings(critical_senders=("brook.example",)))[0]
    assert judged("Lovely day.", judge=judge).visibility == "act"
    assert judged("Lovely day.", judge=judge, authentication="mx; dmarc=fail").visibility == "review"
    assert judged("Lovely day.", sender="a@notbrook.example", judge=judge).visibility == "note"


def test_mail_in_another_language_is_named_as_unread():
    finding = judged("Ciao, ti ho mandato la fattura per il lavoro, grazie e saluti.", "Lavoro", FRIEND)
    assert (finding.visibility, finding.unread_language) == ("review", "Italian")


def test_a_language_with_no_word_list_is_still_not_passed_as_a_note():
    text = (
        "Mpendwa mteja, malipo yako ya umeme hayajapokelewa mwezi huu. Tafadhali lipa kabla ya Ijumaa ili "
        "kuepuka kukatiwa huduma. Wasiliana nasi kwa maelezo zaidi kuhusu akaunti, asante sana."
    )
    finding = judged(text, "Taarifa")
    assert (finding.visibility, finding.unread_language) == ("review", "an unrecognised language")


def test_line_breaks_and_odd_spaces_change_nothing():
    text = (
        "Following the visit to your flat we ask you to pay the sum of EUR 890.00 for the work by 12 March."
    )
    wrapped = [textwrap.fill(text, width) for width in range(62, 96)]
    for typed in (*wrapped, text.replace(" ", "\xa0"), text.replace(" ", "  ").replace("pay", "p\u200bay")):
        finding = judged(typed)
        assert (finding.visibility, finding.due, finding.amount) == (
            "act",
            date(2026, 3, 12),
            Decimal("890.00"),
        )


def test_cut_text_is_remarked_on():
    assert "only its start" in judged(FAILED, content={"text_cut": True}).remarks[-1]


def test_a_fault_in_the_rules_becomes_a_review_finding(monkeypatch):
    monkeypatch.setattr("rules.email.assessment.message_facts", None)
    finding = judged(FAILED)
    assert (finding.visibility, finding.reason_codes) == ("review", ("not_judged",))


def test_findings_do_not_depend_on_the_hash_seed():
    script = (
        "from fixtures.labelled import *; from tests.support.judged import packaged_judge as j;"
        "print(j().hash, [c.judged_by(j()).model_dump_json() for c in packaged_cases()[::5]])"
    )
    outputs = {
        subprocess.run(
            [sys.executable, "-c", script], env={"PYTHONHASHSEED": seed}, capture_output=True, check=True
        ).stdout
        for seed in ("1", "2")
    }
    assert len(outputs) == 1


PIECES = [
    "payment",
    "failed",
    "if",
    "not",
    "your",
    "due by",
    "04/08",
    "Friday",
    "$9.50",
    "passport",
    "invoice 123",
]
PIECES += [".", "?", ":", '"', "\n", "\n\n", "\n> ", "From:", "fällig", "échéance", "ß", "\u200b", "支"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=30).map(" ".join)


@given(subject=TEXTS, text=TEXTS)
def test_any_text_is_judged_and_agrees_with_the_horizons(subject, text):
    finding = judged(text, subject)
    packaged_judge().identity_digest(envelope(text, subject).content, SENT_ON)
    assert finding.rule_id != "general.unjudged"
    if finding.kind not in ("note", "payment"):
        level = standing(
            finding.kind, finding.deadline, SENT_ON, Horizons(), urgent=finding.urgent, capped=False
        )
        assert finding.visibility == (level or "review")


def test_messages_judged_together_get_what_each_would_alone_even_if_one_trips_the_rules(monkeypatch):
    judge, _ = email_judge(Settings())
    envelopes = [envelope(text) for text in (FAILED, "Trip the rules.", "See you at lunch!")]
    alone = [judge.judge(each, SENT_ON, judge.opened(each)) for each in envelopes]
    monkeypatch.setattr(judge._assessor, "wording", _failing_on("trip", judge._assessor.wording))
    (first,), (tripped,), (last,) = together(judge.judging(each, SENT_ON) for each in envelopes)
    assert (first, tripped.rule_id, last) == (alone[0], "general.unjudged", alone[2])


def _failing_on(word, work):
    return lambda folded, address: 1 / 0 if word in folded else work(folded, address)
