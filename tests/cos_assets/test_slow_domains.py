from datetime import timedelta
from zoneinfo import ZoneInfo

from cos_assets.domains import enabled_domains
from fixtures.week import decisions, health, immigration, learning, relationships
from resources.config import load_config
from tests.support.installation import NOW
from tests.support.messages import OPERATOR, message
from tests.support.other_sources import OtherSources
from tests.support.remembering import remember, reported, told

DAY = timedelta(days=1)
ANN = "ann@example.org"


def titles(latest, part="items"):
    return [each["title"] for each in latest[part]]


def collections(installation, domain):
    return sorted((installation.home.artefacts / "source" / domain).glob("*/*/*/*/envelopes.jsonl"))


def stored(installation, domain):
    return [len(path.read_text().splitlines()) for path in collections(installation, domain)]


def test_a_domain_begins_only_with_a_fact_of_its_own(installation):
    def begun():
        return {
            each.name for each in enabled_domains(load_config(installation.home).settings, installation.home)
        }

    remember(installation, "The bins go out on the left")
    assert begun() == {"email", "memory"}
    remember(installation, "I decided to change banks")
    assert begun() == {"email", "memory", "decisions"}


def test_the_sample_week_speaks_once_and_then_only_of_what_is_due(installation, tmp_path):
    for week in (immigration, health, relationships, decisions, learning):
        week.furnish(installation.home, tmp_path / "week", NOW.astimezone(ZoneInfo("Australia/Sydney")))
    latest, brief = installation.run(), installation.brief()
    assert (latest["warnings"], latest["coverage_confirmed"]) == ([], True)
    assert titles(latest) == [
        "Review your decision: I decided to sell the car",
        "Priya Nair: birthday",
        "Refill Cetirizine: the supply runs out",
    ]
    monthly = ("Your passport: home safe", "Weight: mean 72.", "past tense in lesson 12")
    assert all(line in brief for line in monthly)
    assert not any("Cetirizine" in path.read_text() for path in collections(installation, "learning"))
    assert titles(installation.run(NOW + DAY)) == titles(latest)
    assert not any(line in installation.brief() for line in monthly)
    assert stored(installation, "immigration") == [1]
    state = told(installation, "health")["health"]
    assert [each["heading"] for each in state] == [
        "Refills and other dates",
        "Questions to ask",
        "Medication",
        "Measurements",
    ]


def test_the_answer_to_where_a_passport_is_becomes_its_place(installation):
    remember(installation, "Passport expires 3 March 2028", at=NOW - 40 * DAY)
    (asked,) = [each for each in installation.run()["questions"] if each["code"] == "immigration_no_place"]
    told(installation, "answer", asked["id"], "desk drawer")
    assert "Your passport: desk drawer" in installation.cos("life", "legal").stdout


def test_an_overlapping_import_adds_only_its_new_days(installation, tmp_path):
    folder = tmp_path / "scales"
    folder.mkdir()
    (folder / "a.csv").write_text("Date,Weight (kg)\n2026-07-13,72.50\n2026-07-14,72\n")
    assert installation.cos("source", "add", "health", "scales", folder).exit_code == 0
    installation.run()
    (folder / "b.csv").write_text("Datum;Gewicht (kg)\n13.07.2026;72,5\n14.07.2026;72\n15.07.2026;71\n")
    (folder / "c.csv").write_text("nothing of the kind")
    installation.run(NOW + DAY)
    assert stored(installation, "health") == [3, 1]  # the first holds the snapshot too
    assert '"c.csv" in scales was not read' in installation.brief()


def test_the_brief_that_learns_of_a_visit_by_mail_has_the_saved_question(installation):
    remember(installation, "Ask the doctor about the rash")
    installation.run()
    text = "Your appointment with Dr Osei is confirmed for 1 August 2026 at 09:15."
    installation.deliver(
        message("Appointment confirmed", text, sender="Example Clinic <desk@clinic.example>", date=NOW)
    )
    installation.run(NOW + DAY)
    assert "about the rash" in installation.brief()


def test_the_saved_questions_follow_a_calendars_visit_in_the_same_brief(installation):
    def asked(at):
        installation.run(at)
        brief = installation.brief()
        headings = [line.title() for line in brief.splitlines() if line.startswith("TO ASK")]
        return [each.removeprefix("To Ask At Your Visit On ") for each in headings], brief

    calendar = OtherSources(installation)
    remember(installation, "Ask the doctor about the rash")
    remember(installation, "Ask the dentist about the crown")
    remember(installation, "Doctor's appointment on 31 July 2026")
    calendar.events(("Dentist", "20260730T090000"))
    days, brief = asked(NOW)
    assert days == ["Thu 30 Jul", "Fri 31 Jul"]
    assert brief.index("the crown") < brief.index("the rash")
    calendar.events(("Dentist", "20260731T090000"))
    days, brief = asked(NOW + DAY / 24)
    assert (days, brief.count("the crown"), brief.count("the rash")) == (["Fri 31 Jul"], 1, 1)
    calendar.events(("Dentist", "20260831T090000"))
    assert "the crown" not in asked(NOW + DAY / 12)[1]


def test_a_review_waits_for_its_day_and_an_outcome_ends_it(installation):
    grounds = ("--alternative", "move north", "--assumption", "the rent holds", "--review", "2026-07-31")
    made = told(installation, "decision", "add", "Renew the lease", *grounds)["id"]
    first = installation.run()
    assert (titles(first), titles(first, "upcoming")) == ([], ["Review your decision: Renew the lease"])
    (prompt,) = installation.run(NOW + 2 * DAY)["items"]
    assert (prompt["visibility"], prompt["remarks"][1]) == ("review", 'You assumed: "the rent holds".')
    assert "the rent holds" in installation.brief()
    told(installation, "decision", "outcome", made, "it rose on 1 December 2026", at=NOW + 3 * DAY)
    last = installation.run(NOW + 3 * DAY)
    assert last["items"] == last["upcoming"] == []
    (listed,) = reported(installation, "decision", "list")
    assert (listed["alternatives"], listed["outcomes"][0]["text"]) == (
        ["move north"],
        "it rose on 1 December 2026",
    )


def test_a_review_with_no_day_and_an_unknown_decision_store_nothing(installation):
    assert installation.cos("decision", "add", "Stay", "--review", "some time").exit_code == 2
    assert installation.cos("decision", "outcome", "fnothing", "fine").exit_code == 2
    assert reported(installation, "memory", "list") == []


def test_a_promise_moves_with_a_later_one_and_ends_when_the_thing_is_sent(installation):
    def send(text, hours, **more):
        at = NOW + timedelta(hours=hours)
        installation.deliver(message("Re: Photos", text, sender=OPERATOR, to=ANN, date=at, **more), "Sent")
        return installation.run(at)["items"]

    (made,) = send("I'll send them by Friday.", 0)
    assert (made["domain"], made["due"], made["visibility"]) == ("relationships", "2026-07-31", "act")
    assert "you said that you would" in installation.cos("why", made["id"]).stdout
    (moved,) = send("Sorry, I'll send them on Monday.", 1)
    assert (moved["id"], moved["due"]) == (made["id"], "2026-08-03")
    assert send("Enjoy.", 2, attachments={"photos.zip": b"x"}) == []
    assert installation.warning_codes() == []


def test_anniversaries_are_imported_as_each_phone_writes_them(installation, tmp_path):
    lines = (
        "ANNIVERSARY:20160402",
        "item1.X-ABDATE:2001-01-01\nitem1.X-ABLabel:Other\nitem2.X-ABDATE:2016-04-02\nitem2.X-ABLabel:_$!<Anniversary>!$_",
        "X-ANDROID-CUSTOM:vnd.android.cursor.item/contact_event;2016-04-02;1;;;",
    )
    cards = (f"BEGIN:VCARD\nFN:Person {number}\n{line}\nEND:VCARD\n" for number, line in enumerate(lines))
    (tmp_path / "all.vcf").write_text("".join(cards))
    (tmp_path / "google.csv").write_text(
        "Name,E-mail 1 - Value,Event 1 - Label,Event 1 - Value\nBo,,Anniversary,2016-04-02"
    )
    for name in ("all.vcf", "google.csv"):
        installation.cos("contact", "import", tmp_path / name)
    assert [each["anniversary"] for each in reported(installation, "contact", "list")] == ["2016-04-02"] * 4
