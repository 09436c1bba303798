"""`cos items`, `cos why` and the corrections, against real runs."""

import json
from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.installation import NOW
from tests.support.messages import OPERATOR, message

SENTENCE = "Your bill of $84.20 is due on 8 August 2026."


def days(count):
    return NOW + timedelta(days=count)


@pytest.fixture
def bill(installation):
    installation.deliver(message("Your bill", f"Hello.\n\n{SENTENCE}"))
    return installation.run()["items"][0]["id"]


def why(installation, item_id, *more):
    return json.loads(installation.cos("why", item_id, "--json", *more).stdout)


def test_items_agrees_with_the_last_brief_whatever_its_instant(installation, bill):
    for at, level in ((NOW, "review"), (days(3000), "act"), (days(1), "review")):
        (published,) = installation.run(at)["items"]
        (listed,) = json.loads(installation.cos("items", "--json").stdout)
        assert {
            key: listed[key] for key in ("id", "visibility", "due", "amount", "sources")
        }.items() <= published.items()
        assert why(installation, bill)["visibility"] == level
    assert why(installation, bill, "--at", days(5).isoformat())["visibility"] == "act"


def test_items_says_no_receipt_seen_and_never_unpaid(installation, bill):
    shown = installation.cos("items", "--at", days(40).isoformat()).stdout
    assert f"ACT\n  {bill}  Example Energy: payment due, 84.20, was due 2026-08-08, no receipt seen" in shown


def test_why_gives_the_rule_its_purpose_the_sentence_and_the_reason(installation, bill):
    shown = installation.cos("why", f"[{bill.upper()}]").stdout
    rule = why(installation, bill)["rules"][0]
    assert (rule["rule"], rule["sentence"]) == ("bill.due", SENTENCE)
    assert f"bill.due: {rule['purpose']}\n    > {SENTENCE}" in shown
    assert "It is at review, because its date is 10 days away." in shown
    assert "Such an item is act from 7 days before its date." in shown


def test_why_tells_the_story_of_a_closed_item_by_any_of_its_ids(installation, bill):
    installation.cos("snooze", bill, "--until", "2026-08-02")
    installation.cos("undo", bill)
    installation.deliver(message("Reminder", SENTENCE, date=days(1)))
    installation.deliver(message("Thanks", "We received your payment of $84.20.", date=days(2)))
    assert installation.run(days(3))["items"] == []
    (alias,) = why(installation, bill)["aliases"]
    story = why(installation, alias)
    assert (story["id"], story["state"]) == (bill, "closed")
    assert [step["event"] for step in story["history"]] == ["message", "snooze", "undo", "message", "message"]
    assert "since undone" in story["history"][1]["text"]
    assert "this closed it" in story["history"][-1]["text"]
    assert bill not in installation.cos("items").stdout
    assert f"CLOSED\n  {bill}" in installation.cos("items", "--all").stdout


def test_mail_cannot_write_to_the_terminal(installation):
    installation.deliver(message("=?utf-8?q?Bill=1B[2J=0AACT?=", f"\x1b]0;x\x07 {SENTENCE}"))
    shown = installation.cos("why", installation.run()["items"][0]["id"]).stdout
    assert "\x1b" not in shown
    assert "\nACT" not in shown


@pytest.mark.parametrize(
    ("command", "listed", "upcoming"),
    [
        (["done"], [], []),
        (["not-important"], [], []),
        (["snooze", "--until", "2026-08-02"], [], ["2026-08-08"]),
        (["due", "2026-10-01"], [], ["2026-10-01"]),
        (["always"], ["2026-08-08"], []),
    ],
)
def test_a_correction_shapes_the_next_brief_and_says_how_to_undo_it(
    installation, bill, command, listed, upcoming
):
    def dates(latest):
        return [[item["due"] for item in latest[part]] for part in ("items", "upcoming")]

    ledger = installation.home.ledger("corrections")
    result = installation.cos(command[0], bill, *command[1:])
    assert (result.exit_code, f"cos undo {bill}" in result.stdout) == (0, True)
    assert "Nothing needed changing" in installation.cos(command[0], bill, *command[1:]).stdout
    assert dates(installation.run(days(1))) == [listed, upcoming]
    written = ledger.read_text()
    assert json.loads(written)["sequence"] == 1
    assert "Undone: you had" in installation.cos("undo", bill, "--at", days(1).isoformat()).stdout
    assert ledger.read_text().startswith(written)
    assert dates(installation.run(days(2))) == [["2026-08-08"], []]


def test_a_failure_after_done_brings_it_back_whatever_the_clock_said(installation, bill):
    installation.cos("done", bill, "--at", days(900).isoformat())
    installation.deliver(message("Payment failed", "Your payment of $84.20 was declined.", date=days(1)))
    assert [item["id"] for item in installation.run(days(2))["items"]] == [bill]


def test_a_snooze_past_the_date_is_pointed_out(installation, bill):
    assert "before the snooze ends" in installation.cos("snooze", bill, "--until", "2026-09-01").stdout


@pytest.mark.parametrize(
    ("command", "said"),
    [
        *((f"{name} zzzz", "cos items") for name in ("why", "done", "undo", "always", "not-important")),
        ("undo {}", "nothing to undo"),
        ("snooze {} --until 2026-07-01", "Give a later day"),
        ("snooze {}", "--until"),
        ("due {} 04/08", "year-month-day"),
        ("done {} --at yesterday", "write an instant"),
    ],
)
def test_bad_input_exits_2_and_changes_nothing(installation, bill, command, said):
    result = installation.cos(*command.format(bill).split())
    assert (result.exit_code, said in result.stderr) == (2, True)
    assert not installation.home.ledger("corrections").exists()


def test_items_before_any_brief_says_what_to_do(installation):
    assert "cos run" in installation.cos("items").stdout
    assert json.loads(installation.cos("items", "--json").stdout) == []


@pytest.mark.parametrize(("folders", "left"), [(["Sent"], 0), (["", "Sent"], 0), ([""], 1)])
def test_the_briefs_done_link_closes_the_item_only_from_sent(installation, bill, folders, left):
    link = urlsplit(installation.latest()["items"][0]["links"][0]["url"])
    raw = message(parse_qs(link.query)["subject"][0], "", sender=OPERATOR, to=link.path, date=days(1))
    for folder in folders:
        installation.deliver(raw, folder)
    assert len(installation.run(days(2))["items"]) == left


def test_a_stored_item_leaves_the_brief_once_its_sender_is_work(installation, bill):
    installation.configure(work__domains=["energy.example"])
    assert installation.run(days(1))["items"] == []
    assert "Example Energy" not in installation.brief() + installation.cos("items", "--all").stdout
