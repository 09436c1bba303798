import json
from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from cos_assets.children import publisher
from cos_assets.reconciler import reconcile
from fixtures.week.voice import furnish
from resources.drop import MEMOS, add_drop
from resources.processes import Failure
from resources.voice import model
from rules.errors import InputError
from tests.support.installation import NOW, in_this_process
from tests.support.memos import add_memo, all_facts, all_items
from tests.support.speech import SAMPLE

LATER = NOW + timedelta(hours=4)
RAMBLE = """Um, I need to pay the water bill, 84 euros, by Friday.
I promised Ana I'd send the photos tomorrow.
Dentist appointment on Monday at 3pm. My passport expires on 20 August.
I've decided to sell the bike. Ask the doctor whether the tablets cause headaches.
I want to read The Overstory. I feel nervous about Saturday. Mum's birthday is on 3 August.
For the Falcon launch I have to brief Dana. The wifi password is tangerine sky.
"""


def asked(latest):
    return [each["text"] for each in latest["questions"] if each["code"] == "voice_unclear"]


def test_one_memo_gives_its_items_and_facts_once_each_and_keeps_work_and_secrets_out(installation):
    installation.configure(work__terms=["falcon"])
    add_memo(installation, "walk.txt", RAMBLE)
    latest = installation.run()
    assert latest["warnings"] == []
    found = {item["reasons"][0]: item for item in all_items(latest)}
    assert set(found) == {"spoken_bill", "spoken_promise", "spoken_appointment", "spoken_legal_date"}
    bill = found["spoken_bill"]
    assert (bill["visibility"], bill["due"], bill["amount"], bill["currency"]) == (
        "act",
        "2026-07-31",
        "84",
        "EUR",
    )
    assert found["spoken_promise"]["domain"] == "relationships"
    assert found["spoken_promise"]["sources"][0]["subject"] == "walk.txt, line 2"
    assert "I need to pay the water bill" in installation.cos("why", bill["id"]).stdout

    facts = {fact.domain: fact for fact in all_facts(installation)}
    assert set(facts) == {"immigration", "decisions", "health", "learning", "journal", "relationships"}
    assert facts["decisions"].source.source_id.endswith("walk.txt, line 4")
    titles = [item["title"] for item in all_items(installation.run(LATER))]
    assert [sum(word in title for title in titles) for word in ("passport", "birthday", "nervous")] == [
        1,
        1,
        0,
    ]
    assert len(all_facts(installation)) == 6

    hits = json.loads(installation.cos("search", "water bill", "--json").stdout)
    assert any(hit["source"].startswith("voice: memos") for hit in hits)
    assert [installation.files_holding(word) for word in ("Falcon", "Dana", "tangerine")] == [[], [], []]
    shown = json.loads(installation.cos("voice", "show", "walk", "--json").stdout)
    assert (shown["statements"][0]["place"], shown["statements"][0]["sort"]) == ("line 1", "task")


def test_facts_wait_for_the_verifier_and_survive_a_publisher_that_dies(installation, monkeypatch):
    def no_verifier(worker, task):
        return (
            Failure(code="crashed", cause="planted")
            if "verifier" in worker.module
            else in_this_process(worker, task)
        )

    add_memo(installation, "a.md", "I have decided to sell the bike.")
    installation.run(launch=no_verifier)
    assert all_facts(installation) == []
    with monkeypatch.context() as planted:
        planted.setattr(publisher, "publish", None)
        installation.run(NOW + timedelta(hours=1))
    (fact,) = all_facts(installation)
    assert installation.cos("memory", "forget", fact.fact_id).exit_code == 0
    installation.run(LATER)
    assert [each.statement for each in all_facts(installation)] == [fact.statement, ""]


def test_tomorrow_counts_from_the_recording(installation):
    add_memo(installation, "2026-07-27 08.00.txt", "Call the vet tomorrow")
    add_memo(installation, "saved.txt", "Post the parcel tomorrow", saved=NOW - timedelta(days=1))
    add_memo(installation, "for 2026-08-15.txt", "Buy stamps tomorrow", saved=NOW + timedelta(days=90))
    add_memo(installation, "20250105_101500.txt", "Return the ladder tomorrow")
    assert {item["title"]: item["due"] for item in all_items(installation.run())} == {
        "Call the vet": "2026-07-28",
        "Post the parcel": "2026-07-29",
        "Buy stamps": "2026-07-30",
    }


def test_a_copy_adds_nothing_and_a_note_that_grows_adds_only_its_new_line(installation):
    add_memo(installation, "notes.md", "- call the vet tomorrow\n")
    installation.run()
    add_memo(installation, "copy.md", "- call the vet tomorrow\n")
    day_after = NOW + timedelta(days=1)
    add_memo(installation, "notes.md", "- call the vet tomorrow\n- buy stamps tomorrow\n", saved=day_after)
    found = sorted((item["title"], item["due"]) for item in all_items(installation.run(day_after)))
    assert found == [("Buy stamps", "2026-07-31"), ("Call the vet", "2026-07-30")]


def test_only_a_few_open_days_are_asked_about_and_none_is_guessed(installation):
    add_memo(
        installation,
        "a.txt",
        "".join(f"Call the {who} on Monday or Tuesday.\n" for who in ("vet", "bank", "school")),
    )
    latest = installation.run()
    assert [item["due"] for item in latest["items"]] == [None] * 3
    assert ["3 August 2026 or 4 August 2026" in text for text in asked(latest)] == [True] * 2


def test_a_deadline_that_may_be_the_speakers_is_asked_about_and_not_raised(installation):
    said = "The landlord wants the meter reading by Monday.\nThe doctor said I need to get a scan by Friday."
    add_memo(installation, "a.txt", said)
    latest = installation.run()
    assert (latest["items"], ["yours to do" in text for text in asked(latest)]) == ([], [True] * 2)


def test_a_bad_file_is_named_and_stops_no_other(installation):
    add_memo(installation, "binary.txt", bytes(range(9)) * 40)
    add_memo(installation, "de.txt", "Ich muss morgen unbedingt noch die Rechnung beim Zahnarzt bezahlen.")
    add_memo(installation, "windows.txt", "Don’t forget to buy crème fraîche\r\n".encode("utf-16"))
    latest = installation.run()
    assert [item["title"] for item in latest["items"]] == ["Buy crème fraîche"]
    assert {"file_unreadable", "memo_language"} <= set(installation.warning_codes())


@pytest.mark.parametrize(
    ("installed", "fix"), [(False, "personal-cos[voice]"), (True, "cos voice fetch-model")]
)
def test_audio_waits_and_the_brief_says_why_without_hourly_retries(installation, monkeypatch, installed, fix):
    monkeypatch.setattr(model, "find_spec", lambda _name: installed or None)
    add_memo(installation, "walk.ogg", SAMPLE.read_bytes())
    (warning,) = (each for each in installation.run()["warnings"] if each["code"] == "file_waiting")
    assert "1 voice memo" in warning["text"]
    assert fix in warning["text"]
    assert json.loads(installation.cos("voice", "list", "--json").stdout)[0]["state"] == "waiting"
    refused = installation.cos("voice", "transcribe")
    assert (refused.exit_code, fix in refused.stderr) == (1, True)
    monkeypatch.setattr("cos_assets.reconciler.evaluations_due", lambda *_: ())
    assert reconcile(installation.home, NOW + timedelta(minutes=40)).ran is None


def test_a_posted_memo_needs_no_source_and_a_retry_adds_nothing(installation):
    said = b"Put the bins out tomorrow. My pin is 4821."
    for at in (NOW - timedelta(days=2), NOW - timedelta(minutes=2), NOW - timedelta(minutes=1)):
        add_drop(installation.home, MEMOS, said, at)
    assert sorted(item["due"] for item in installation.run()["items"]) == ["2026-07-28", "2026-07-30"]
    assert installation.files_holding("is 4821") == []
    add_drop(installation.home, MEMOS, SAMPLE.read_bytes(), NOW)
    assert [path.read_bytes() for path in installation.home.drop("voice").glob("*.ogg")] == [
        SAMPLE.read_bytes()
    ]


@pytest.mark.parametrize("body", [b"", bytes(200), b"--x\r\nContent-Disposition: form-data\r\n\r\nhello"])
def test_a_post_that_is_no_memo_is_refused(installation, body):
    with pytest.raises(InputError):
        add_drop(installation.home, MEMOS, body, NOW)
    assert not installation.home.drop("voice").exists()


def test_the_sample_week_has_a_bill_and_a_promise(installation, tmp_path):
    furnish(installation.home, tmp_path, NOW.astimezone(ZoneInfo("Australia/Sydney")))
    found = [(item["reasons"][0], item["due"], item["amount"]) for item in installation.run()["items"]]
    assert found == [("spoken_bill", "2026-07-31", "84.20"), ("spoken_promise", "2026-08-02", None)]


def test_a_weekend_reminds_by_saturday_and_a_day_in_digits_with_no_order_is_asked_about(installation):
    add_memo(installation, "jobs.txt", "I need to mow the lawn this weekend.\nPay the rates 10/8.")
    latest = installation.run()
    lawn = next(item for item in all_items(latest) if "lawn" in item["title"])
    assert (lawn["title"], lawn["due"]) == ("Mow the lawn this weekend", "2026-08-01")
    assert '"this weekend" is taken as Saturday.' in installation.brief()
    (question,) = asked(latest)
    assert "10 Aug" in question
    assert "8 Oct" in question
