from datetime import timedelta

from tests.support.correspondents import (
    ANN,
    BILLER,
    FORGED,
    chat,
    failed_payment,
    give_tier,
    life_of,
    receipts_of,
)
from tests.support.installation import NOW, in_this_process
from tests.support.messages import message

HOUR = timedelta(hours=1)


def test_a_priority_contact_is_review_at_any_address_and_a_forger_or_a_stranger_is_not(installation):
    installation.cos("contact", "add", f"Ann <{ANN.upper()}>", "ann@club.example", "--tier", "Priority")
    installation.deliver(chat("From the club", "ann@club.example"))
    installation.deliver(chat("Forged", headers=FORGED))
    installation.deliver(chat("A stranger", "bo@friends.example"))
    latest = installation.run()
    (item,) = latest["items"]
    assert (item["visibility"], item["sources"][0]["subject"]) == ("review", "From the club")
    assert "priority_contact" in item["reasons"]
    assert (latest["counts"]["note"], latest["warnings"], latest["emergency"]) == (2, [], False)
    assert "priority was refused" in receipts_of(installation, ANN, "--state", "routed")[0]["state_detail"]


def test_public_mail_shares_a_line_but_a_failed_payment_does_not(installation):
    installation.home.config_file("policy").write_bytes('default_tier = "Public"\r\n'.encode("utf-16"))
    for name in ("bo", "cy"):
        installation.deliver(chat(f"Hello from {name}", f"{name}@friends.example"))
        installation.deliver(
            message(f"For {name}", "Can you call me back?", sender=f"{name}@friends.example")
        )
    installation.deliver(failed_payment())
    counts, brief = installation.run()["counts"], installation.brief()
    assert counts == {"act": 1, "review": 2, "note": 2, "warnings": 0}
    assert "2 items from public senders: " in brief and "2 from public senders: " in brief
    assert "84.20" in brief and "Hello from" not in brief


def test_blocked_mail_is_counted_and_comes_back_when_the_block_is_undone(installation):
    give_tier(installation, BILLER, "blocked")
    installation.deliver(failed_payment())
    installation.deliver(message())
    latest, brief = installation.run(), installation.brief()
    assert latest["counts"] == {"act": 0, "review": 0, "note": 0, "warnings": 0}
    assert "2 messages from blocked senders, only counted." in brief
    assert "1 message from blocked senders would have been act." in brief
    assert "Energy" not in brief
    assert life_of(installation, BILLER) == ["received", "blocked"] * 2

    installation.cos("contact", "undo", BILLER)
    (item,) = installation.run(NOW + HOUR)["items"]
    assert (item["visibility"], item["amount"]) == ("act", "84.20")
    assert life_of(installation, item["id"]) == ["received", "blocked", "routed", "task_created", "surfaced"]
    audited = [row["event_type"] for row in receipts_of(installation, "--audit")]
    assert [each for each in audited if each != "receipt_written"] == ["contact_set", "contact_undo"]


def test_an_edit_during_a_run_cannot_make_the_verifier_disagree(installation):
    def editing_before_the_verifier(worker, task):
        if worker.name == "verifier":
            give_tier(installation, ANN, "priority")
            installation.home.config_file("policy").write_text('default_tier = "priority"')
        return in_this_process(worker, task)

    installation.deliver(chat())
    latest = installation.run(launch=editing_before_the_verifier)
    assert (latest["emergency"], latest["items"], latest["warnings"]) == (False, [], [])


def test_a_broken_policy_warns_and_its_defaults_apply(installation):
    give_tier(installation, ANN, "priority")
    installation.home.config_file("policy").write_text("[tiers")
    installation.deliver(chat())
    assert installation.run()["counts"]["review"] == 1
    assert installation.warning_codes() == ["config_broken"]
