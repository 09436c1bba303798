import pytest

from cos_assets.children import publisher
from cos_assets.evaluation import inquiry, recall
from cos_assets.evaluation.ledgers import ledger_faults, ledger_figures, unflagged_mail
from resources.intake import Collection
from resources.item_store import ItemStore
from rules.email.judge import EmailJudge
from rules.records.base import Visibility
from rules.records.correction import Correction
from tests.support.evaluated import (
    BILL,
    EVENING,
    LETTER,
    codes,
    evaluated,
    figures,
    local,
    probed,
    run_slots,
    told,
)
from tests.support.messages import OPERATOR, message

WATTLE_RULE = '[[rule]]\nid = "wattle"\nlevel = "act"\nphrases = ["wattle"]\n'


def write_pack(installation, text):
    path = installation.home.rule_pack("email")
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)


def test_a_finding_that_never_reached_the_brief_is_reported(installation, monkeypatch):
    installation.deliver(BILL)
    with monkeypatch.context() as patch:
        patch.setattr(ItemStore, "record", lambda *_: None)
        run_slots(installation, ["21:30"])

    evaluation = evaluated(installation)

    assert figures(evaluation)["lost_findings"] == 1
    assert evaluation.faults[0].artefact.startswith("artefacts/rules/email/")
    assert told(installation, local("05:00", 1)) == ["finding_lost"]


def test_an_open_item_that_the_brief_left_out_is_reported(installation, monkeypatch):
    installation.deliver(BILL)
    run_slots(installation, ["17:30"])
    (item,) = installation.latest()["items"]
    assert figures(probed(installation, recall.open_items)) == {"unpublished_items": 0}

    monkeypatch.setattr(publisher.ItemStore, "items", lambda *_: [])
    run_slots(installation, ["21:30"])

    assert [fault.key for fault in probed(installation, recall.open_items).faults] == [item["id"]]


def test_an_item_reopened_after_the_brief_was_not_left_out(installation):
    installation.deliver(BILL)
    item_id = installation.run(local("05:00"))["items"][0]["id"]
    ItemStore(installation.home).correct(Correction(item_id=item_id, action="done", at=local("06:00")))
    installation.run(local("17:30"))
    ItemStore(installation.home).correct(Correction(item_id=item_id, action="undo", at=local("18:00")))

    assert figures(probed(installation, recall.open_items)) == {"unpublished_items": 0}


def test_corrections_measure_the_rules_and_never_the_operator(installation):
    run_slots(installation, ["21:30"])
    before = figures(probed(installation, ledger_figures))

    def after(*actions):
        ItemStore(installation.home).correct(
            *(Correction(item_id="k3f9", action=a, at=EVENING) for a in actions)
        )
        return dict(figures(probed(installation, ledger_figures)).items() - before.items())

    assert after("done", "snooze") == {}
    assert after("due", "always", "not-important") == {
        "corrections_of_misses": 2,
        "corrections_of_false_alarms": 1,
    }


def test_an_item_that_a_date_brings_in_is_counted_apart(installation):
    installation.deliver(message("Your bill", "Your bill of AUD 60.00 is due on 13 August 2026."))
    assert installation.run(local("21:30"))["items"] == []
    installation.run(local("05:00", 1))

    seen = figures(probed(installation, ledger_figures, at=local("06:00", 1)))

    assert (seen["items_shown"], seen["items_without_new_evidence"]) == (1, 1)


def test_rules_that_have_gone_blind_fail_the_fixtures(installation, monkeypatch):
    cases = recall.fitted_cases()[::10]
    monkeypatch.setattr(recall, "fitted_cases", lambda: cases)
    judge = EmailJudge.judge
    monkeypatch.setattr(
        EmailJudge, "judge", lambda *given: judge(*given).model_copy(update={"visibility": Visibility.NOTE})
    )

    seen = probed(installation, recall.fixture_recall)

    assert (figures(seen)["fixture_recall"], codes(seen)) == (0, ["fixture_recall"])


def test_a_message_that_was_counted_but_not_stored_is_found(installation, monkeypatch):
    installation.deliver(LETTER)
    run_slots(installation, ["17:30"])
    installation.deliver(BILL)
    add = Collection.add
    monkeypatch.setattr(Collection, "add", lambda self, sighting, envelope=None: add(self, sighting))
    run_slots(installation, ["21:30"])

    seen = probed(installation, ledger_figures, ledger_faults)

    assert (
        figures(seen).items() >= {"provider_messages": 3, "stored_messages": 1, "count_mismatches": 1}.items()
    )
    assert "counted 1 new, storage holds 0" in seen.faults[-1].evidence


def test_the_sample_spreads_over_senders_and_holds_only_unflagged_mail(installation):
    installation.deliver(BILL)
    installation.deliver(LETTER)
    for number in range(20):
        installation.deliver(message(f"Offer {number}", "Have a look.", sender="shop@shop.example"))
    run_slots(installation, ["21:30"])

    sample = probed(installation, unflagged_mail).others

    assert sorted(each.sender for each in sample) == ["news@garden.example", *["shop@shop.example"] * 4]


@pytest.mark.parametrize(
    ("before", "after", "moved", "warnings"),
    [("", WATTLE_RULE, ("note", "act"), []), (WATTLE_RULE, "", ("act", "note"), ["rules_lowered"])],
)
def test_new_rules_are_compared_once_and_change_no_item(installation, before, after, moved, warnings):
    write_pack(installation, before)
    installation.deliver(BILL)
    installation.deliver(LETTER)
    run_slots(installation, ["21:30"])
    items = installation.latest()["items"]
    assert evaluated(installation).comparison is None

    write_pack(installation, after)
    comparison = evaluated(installation).comparison

    assert comparison.compared == 2
    assert [(each.subject, each.before, each.after) for each in comparison.changes] == [
        ("Garden news", *moved)
    ]
    assert evaluated(installation).comparison is None
    assert told(installation, local("22:30")) == warnings
    assert installation.latest()["items"] == items


def test_a_new_version_is_compared_even_with_the_same_rules(installation, monkeypatch):
    installation.deliver(BILL)
    run_slots(installation, ["21:30"])
    monkeypatch.setattr(inquiry, "version", lambda _: "99.0")

    evaluation = evaluated(installation)

    assert (evaluation.comparison.compared, evaluation.comparison.changes) == (1, ())
    assert evaluation.healthy


def test_a_promise_in_sent_mail_is_not_taken_for_a_change_of_the_rules(installation):
    promise = message("Photos", "I'll send you the photos tomorrow.", sender=OPERATOR, to="sam@example.net")
    installation.deliver(promise, "Sent")
    run_slots(installation, ["21:30"])
    assert len(installation.latest()["items"]) == 1
    write_pack(installation, WATTLE_RULE)
    comparison = evaluated(installation).comparison
    assert (comparison.compared, comparison.changes) == (1, ())
