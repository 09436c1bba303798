import pytest

from fixtures.labelled import TRIMMINGS, dressed, fitted_cases
from resources.rule_packs import email_judge
from rules.records.settings import Settings
from tests.support.judged import FRIEND, judged, packaged_judge, rule_ids, with_points

PUN = "Your payment is overdue!"
PITCH = "To yourself, that is. Our gorgeous new range is perfect for picnics, and you'll love it."
MENU = "Shop | Deals | Recipes | Rewards\n\n{}\n\nDiscover our amazing offers!\n\nUnsubscribe"


def test_a_match_in_mail_of_another_sort_is_held_at_review_and_says_why():
    finding = judged(PITCH, PUN)
    assert finding.visibility == "review"
    assert rule_ids(finding)[:2] == ["bill.overdue", "general.other-sort"]
    assert "selling" in finding.matched_evidence[1].sentence


@pytest.mark.parametrize(
    "notice",
    [
        "Account number: 5520193\nYour payment failed.",
        "Your payment of $84.20 failed.",
        "Amount due: $84.20\nDue date: 12 March",
    ],
)
def test_a_notice_with_its_particulars_is_act_among_any_offers(notice):
    assert judged(MENU.format(notice), "Your account", bulk=True).visibility == "act"


@pytest.mark.parametrize(("more", "shown"), [("", "act"), (" Nothing is overdue.", "review")])
def test_particulars_need_some_score_only_beside_a_trouble_that_is_denied(more, shown):
    text = MENU.format(f"Account number: 5520193\nYour payment failed.{more}")
    assert judged(text, judge=with_points(review_from=900, doubt_below=900)).visibility == shown


def test_the_operators_own_rule_is_never_doubted(tmp_path):
    pack = tmp_path / "pack.toml"
    pack.write_text('[[rule]]\nid = "mine"\nlevel = "act"\nphrases = ["picnics"]\n')
    assert judged(PITCH, PUN, judge=email_judge(Settings(), pack)[0]).visibility == "act"


def test_an_all_clear_that_hangs_on_a_condition_reassures_nobody():
    text = "There was a sign-in from a new device. If this was you, there is nothing to do."
    assert judged(text, "New sign-in").visibility == "act"


def test_list_headers_are_no_sign():
    judge = packaged_judge()
    assert not {"bulk", "broadcast", "list_footer"} & judge.pack.scorer.weights.keys()
    cases = [case for case in fitted_cases()[::4] if case.expect == "act" and not case.bulk]
    hidden = [
        c.id for c in cases if c.model_copy(update={"bulk": True}).judged_by(judge).visibility == "note"
    ]
    assert len(cases) > 100 and hidden == []


@pytest.mark.parametrize("trimming", TRIMMINGS)
def test_a_menu_or_an_offer_in_the_footer_hides_no_notice(trimming):
    cases = [case for case in fitted_cases()[1::5] if case.expect == "act" and case.lang == "en"]
    listed = [dressed(case, trimming).model_copy(update={"bulk": True}) for case in cases]
    hidden = [case.id for case in listed if case.judged_by(packaged_judge()).visibility == "note"]
    assert len(cases) > 50 and hidden == []


def test_a_threat_with_a_near_day_is_shown_without_any_keyword():
    text = "The key is still in your coat. If it isn't here on Thursday, we lose the van."
    finding = judged(text, sender=FRIEND)
    assert finding.visibility != "note" and rule_ids(finding) == ["general.signals"]


def test_the_day_of_a_threat_is_the_deadline_of_a_demand_that_names_no_other():
    finding = judged("I need your key. If it isn't here on Thursday, we lose the van.", sender=FRIEND)
    assert (finding.visibility, str(finding.due)) == ("act", "2026-03-12")


def test_a_question_or_a_bill_that_can_wait_needs_no_score():
    question, bill = (
        judged("Are you free for dinner?", sender=FRIEND),
        judged("Your new bill is ready to view."),
    )
    assert (question.kind, bill.kind) == ("question", "bill")


def test_no_score_hides_a_match():
    judge = packaged_judge()
    never = dict.fromkeys(("doubt_below", "review_from", "agree_from", "act_from", "certain_from"), 999)
    cases = [case for case in fitted_cases()[::5] if case.expect == "act"]
    matched = [case for case in cases if not case.judged_by(judge).rule_id.startswith("general.")]
    deaf = with_points(**never)
    assert len(matched) > 100 and all(case.judged_by(deaf).visibility != "note" for case in matched)


@pytest.mark.parametrize("text", ["Yes, any evening.", "Hello there", "Body of message number 3.", "See you"])
@pytest.mark.parametrize("sender", [FRIEND, "Brook Energy <service@brook.example>"])
def test_mail_that_says_next_to_nothing_is_a_note(text, sender):
    assert judged(text, "Hi", sender).visibility == "note"


def test_a_short_request_is_act_only_if_something_in_it_presses():
    assert judged("Can you call me back?", sender=FRIEND).visibility == "review"
    assert judged("Please call me back immediately.", sender=FRIEND).visibility == "act"
