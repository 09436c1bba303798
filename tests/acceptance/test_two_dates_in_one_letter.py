"""A hearing or an expiry outlasts the earlier deadline of the same letter."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.messages import SENT_AT, message

OFFICE = "Immigration Service <notices@immigration.gov.example>"
COURT = "County Court <registry@courts.gov.example>"
FILE_BY = "You must file your defence with the court by 10 August 2026. Case CV-2231."
UPLOAD_BY = "We are considering your visa application. Please upload your payslips by 10 August 2026."
LETTERS = {
    "expiry": (OFFICE, f"{UPLOAD_BY} Your current visa expires on 30 April 2027."),
    "hearing": (COURT, f"{FILE_BY} The hearing is listed for 30 April 2027."),
    "interview in withheld mail": (OFFICE, f"{UPLOAD_BY} You must attend an interview on 30 April 2027."),
    "moved hearing": (COURT, f"{FILE_BY} The hearing has been moved to 30 April 2027."),
    "both days named": (COURT, f"The hearing on 9 October 2026 has been moved to 30 April 2027. {FILE_BY}"),
    "new day alone": (COURT, f"{FILE_BY} The hearing will now take place on 30 April 2027 at 10:00."),
}


def items(installation):
    return sorted(json.loads(installation.cos("items", "--json").stdout), key=lambda item: item["due"])


def acts(latest):
    return [item["due"] for item in latest["items"] if item["visibility"] == "act"]


@pytest.mark.parametrize("letter", LETTERS)
def test_the_second_date_rises_after_the_first_is_done(installation, letter):
    sender, text = LETTERS[letter]
    installation.deliver(message("Your case", text, sender=sender))
    latest = installation.run()
    assert (acts(latest), latest["warnings"]) == (["2026-08-10"], [])
    first, second = items(installation)
    assert second["due"] == "2027-04-30"
    assert installation.cos("done", first["id"]).exit_code == 0
    assert acts(installation.run(datetime(2027, 4, 5, 7, 30, tzinfo=UTC))) == ["2027-04-30"]
    assert "general.later-" in installation.cos("why", second["id"]).stdout


@pytest.mark.parametrize("letter", ["expiry", "hearing"])
def test_a_reminder_of_both_adds_no_item(installation, letter):
    sender, text = LETTERS[letter]
    installation.deliver(message("Your case", text, sender=sender, date=SENT_AT - timedelta(days=2)))
    installation.deliver(message("Reminder: your case", text, sender=sender))
    installation.run()
    assert [item["due"] for item in items(installation)] == ["2026-08-10", "2027-04-30"]


@pytest.mark.parametrize(
    "unfixed",
    [
        "If you do not, a hearing will be listed for 30 April 2027.",
        "The hearing on 30 April 2027 has been cancelled.",
        "The hearing listed for 30 April 2027 has been postponed.",
        "A hearing was listed for 30 April 2027. That hearing has been vacated.",
        "Otherwise you will be summoned to a hearing on 30 April 2027.",
        "A public hearing on the new library will be held on 30 April 2027.",
        "You need not attend on 30 April 2027.",
    ],
)
def test_a_hearing_that_may_not_happen_is_no_item(installation, unfixed):
    installation.deliver(message("Your case", f"{FILE_BY} {unfixed}", sender=COURT))
    installation.run()
    assert [item["due"] for item in items(installation)] == ["2026-08-10"]


def test_a_forged_letter_gives_two_doubtful_items_and_junk_none(installation):
    forged = {"Authentication-Results": "mx.example.org; dmarc=fail header.from=courts.gov.example"}
    installation.deliver(message("Your case", LETTERS["hearing"][1], sender=COURT, headers=forged))
    installation.deliver(message("Your visa", LETTERS["expiry"][1], sender="x@spam.example"), "Junk")
    installation.run()
    assert acts(installation.run(datetime(2027, 4, 5, 7, 30, tzinfo=UTC))) == []
    assert len(items(installation)) == 2


def test_a_day_from_withheld_mail_is_not_passed_off_as_a_quotation(installation):
    installation.deliver(message("Your case", LETTERS["expiry"][1], sender=OFFICE))
    installation.run()
    shown = installation.cos("why", items(installation)[0]["id"]).stdout
    assert "never stored" in shown and "read from" not in shown


def test_a_cancellation_is_named_on_the_hearing_that_it_cannot_end(installation):
    installation.deliver(
        message("Your case", LETTERS["hearing"][1], sender=COURT, date=SENT_AT - timedelta(2))
    )
    text = "Case CV-2231. The hearing on 30 April 2027 has been cancelled. You do not need to attend."
    installation.deliver(message("Hearing cancelled", text, sender=COURT))
    installation.run()
    installation.run(datetime(2027, 4, 5, 7, 30, tzinfo=UTC))
    assert 'Newer mail about it: "Hearing cancelled".' in installation.brief()


def test_only_the_expiry_itself_is_called_one(installation):
    text = "Please send a new photo by 10 August 2026. Your current passport expires on 30 April 2027."
    installation.deliver(message("Your photo", text, sender=OFFICE))
    installation.run()
    assert [item["title"].partition(": ")[2] for item in items(installation)] == [
        "Your photo",
        "passport expires",
    ]


@pytest.mark.parametrize("before", ["", f"{FILE_BY} "])
def test_a_hearing_is_on_its_day_and_a_deadline_by_its_own(installation, before):
    text = f"{before}You must appear in court on 20 August 2026 at 9:30 am."
    installation.deliver(message("Your case", text, sender=COURT))
    installation.run()
    assert ", on Thu 20 Aug at 09:30 [" in installation.brief()
    assert (", by Mon 10 Aug [" in installation.brief()) == bool(before)
    assert (items(installation)[-1]["starts"], items(installation)[-1]["due"]) == ("09:30", "2026-08-20")
    installation.run(datetime(2026, 8, 22, 7, 30, tzinfo=UTC))
    assert "was on Thu 20 Aug" in installation.brief()


def test_two_letters_about_one_hearing_are_one_item_with_the_newer_time(installation):
    text = "You must appear in court on 20 August 2026 at {}."
    earlier = SENT_AT - timedelta(days=2)
    installation.deliver(message("Summons", text.format("9:30 am"), sender=COURT, date=earlier))
    installation.deliver(message("Your day in court", text.format("2 pm"), sender=COURT))
    installation.run()
    assert [item["starts"] for item in items(installation)] == ["14:00"]


@pytest.mark.parametrize(
    ("news", "starts"),
    [
        ("Your hearing has been brought forward to 9 am. The date is unchanged.", [None]),
        ("The hearing on 20 August 2026 has been adjourned to 27 August 2026 at 2 pm.", ["10:00", "14:00"]),
    ],
)
def test_news_of_a_hearing_leaves_no_time_that_it_may_have_changed(installation, news, starts):
    text, earlier = (
        "Case CV-2231. You must appear in court on 20 August 2026 at 10:00.",
        SENT_AT - timedelta(2),
    )
    installation.deliver(message("Your hearing", text, sender=COURT, date=earlier))
    installation.deliver(message("Re: Your hearing", f"Case CV-2231. {news}", sender=COURT))
    installation.run()
    assert [item["starts"] for item in items(installation)] == starts


def test_triage_names_the_later_expiry(installation, tmp_path):
    (tmp_path / "a.eml").write_bytes(message("Your case", LETTERS["expiry"][1], sender=OFFICE))
    assert "a later expiry, 30 April 2027." in installation.cos("triage", str(tmp_path / "a.eml")).stdout


def test_a_blocked_letter_counts_once(installation):
    installation.cos("contact", "add", "registry@courts.gov.example", "--tier", "blocked")
    installation.deliver(message("Your case", LETTERS["hearing"][1], sender=COURT))
    installation.run()
    assert "1 message from blocked senders, only counted" in installation.brief()
