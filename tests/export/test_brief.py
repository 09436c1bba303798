"""What the operator reads."""

import re
import textwrap
from datetime import timedelta
from pathlib import Path

from cos_assets.cli.demo import furnish_week
from resources.home import Home
from tests.support.installation import NOW
from tests.support.messages import message
from tests.support.samples import failed_payment, newsletter

README = Path(__file__).parents[2] / "README.md"
PHONE_COLUMNS, PHONE_LINES = 48, 40


def test_the_brief_in_the_readme_is_the_one_that_the_demo_gives(installation, tmp_path):
    installation.home = Home(tmp_path / "demo")
    furnish_week(installation.home, NOW)
    installation.run()
    sections = README.read_text().split("```text\n")[1].split("\n```")[0].split("\n\n")
    assert len(sections) > 3 and set(sections) <= set(installation.brief().split("\n\n"))


def test_an_unchanged_item_stays_on_one_line_under_the_same_id(installation):
    installation.deliver(failed_payment())
    item_id = installation.run()["items"][0]["id"]
    installation.run(NOW + timedelta(hours=4))
    assert (
        f"ACT\n1. Example Energy: payment failed, 81.20 AUD by Fri 31 Jul [{item_id}]\n\n"
        in installation.brief()
    )


def test_a_passed_date_says_no_receipt_seen_and_old_bills_share_one_line(installation):
    for number in (1, 2):
        installation.deliver(failed_payment(number))
    installation.run()
    installation.run(NOW + timedelta(days=3))
    assert installation.brief().count("was due Fri 31 Jul, no receipt seen") == 2

    latest = installation.run(NOW + timedelta(days=17))
    [line] = [line for line in installation.brief().splitlines() if "no receipt seen" in line.lower()]
    assert [item["id"] in line for item in latest["items"]] == [True, True]
    assert "unpaid" not in installation.brief()


def test_a_distant_bill_and_its_receipt_are_each_told_once(installation):
    bill = "Invoice INV-20417. Amount due: AUD 412.00. Due date: 15 September 2026."
    installation.deliver(message("Your bill is ready", bill, date=NOW))
    latest = installation.run()
    assert (latest["items"], len(latest["upcoming"])) == ([], 1)
    assert "COMING UP" in installation.brief()
    installation.run(NOW + timedelta(hours=1))
    assert len(installation.brief().splitlines()) == 2

    receipt = "We have received your payment of AUD 412.00 for invoice INV-20417."
    installation.deliver(message("Payment received", receipt, date=NOW + timedelta(hours=2)))
    assert installation.run(NOW + timedelta(hours=3))["upcoming"] == []
    assert "CLOSED\nPaid" in installation.brief()
    installation.run(NOW + timedelta(hours=4))
    assert len(installation.brief().splitlines()) == 2


def test_two_weeks_of_neglect_fit_two_phone_screens_with_every_act_item(installation):
    for day in range(15):
        at = NOW + timedelta(days=day)
        for number in range(3):
            installation.deliver(newsletter(day * 3 + number, at))
            friend = f"Friend {day}-{number} <friend{day}-{number}@postbox.example>"
            installation.deliver(
                message(
                    f"Photos {day}", "Here they are.", sender=friend, date=at, attachments={"a.jpg": b"x"}
                )
            )
        question = "Hi, do you still have the big tent?"
        installation.deliver(
            message(f"Tent {day}", question, sender=f"Kim {day} <kim{day}@postbox.example>", date=at)
        )
        if day % 2 == 0:
            installation.deliver(failed_payment(day, at))
        latest = installation.run(at)

    brief = installation.brief()
    assert sum(len(textwrap.wrap(line, PHONE_COLUMNS)) or 1 for line in brief.splitlines()) <= 2 * PHONE_LINES
    assert [item["id"] in brief for item in latest["items"] if item["visibility"] == "act"] == [True] * 8


def test_mail_text_stays_text_in_both_forms(installation):
    subject = b"Payment failed =?utf-8?q?=1B[2J=0AACT=0A?= <img src=x> [pay](x) **now** www.evil.example"
    raw = message("SUBJECT", "Your payment failed.", sender='"# <b>Bank</b>" <a@bank.example>', date=NOW)
    installation.deliver(raw.replace(b"SUBJECT", subject))
    installation.run()
    markdown = installation.home.latest("md").read_text()

    assert "\x1b" not in installation.brief() + markdown
    assert installation.brief().splitlines().count("ACT") == 1
    assert "img src" in markdown and not re.search(r"(?<!\\)[<*]|(?<!\\)\]\((?!mailto:)", markdown)
