from datetime import date

import pytest

from rules.decisions.record import decisions_in
from rules.decisions.survey import DecisionSurveyor
from rules.decisions.wording import reasoning_in
from rules.health.survey import HealthSurveyor
from rules.immigration.survey import ImmigrationSurveyor
from rules.learning.survey import LearningSurveyor
from rules.life.snapshot import OpenItem, Person
from rules.memory.fact import Facts
from rules.memory.reminders import reminders
from rules.records.finding import Kind
from rules.records.survey import Witness
from rules.relationships.survey import RelationshipSurveyor
from tests.support.life import SETTINGS, fact, snapshot, surveyed

TODAY = date(2026, 3, 10)
APRIL = date(2026, 4, 8)
PASSPORT = "Passport expires 3 March 2028, kept in the home safe"


def codes(survey):
    return [each.code for each in survey.questions]


def remembered_days(*facts):
    return [each.date.days[0] for each in reminders(Facts(facts), TODAY)]


def test_the_immigration_bulletin_is_monthly_and_weekly_near_a_deadline():
    far = surveyed(ImmigrationSurveyor, APRIL, PASSPORT, "Visa granted 2 February 2026")
    assert [(each.first_day, each.last_day, each.once) for each in far.bulletins] == [
        (date(2026, 4, 1), date(2026, 4, 30), True),
        (date(2026, 5, 1), date(2026, 5, 31), True),
    ]
    assert far.bulletins[0].lines == (
        "3 March 2028: Passport expires",
        "Passed: 2 February 2026: Visa granted 2 February 2026",
        "Your passport: home safe",
    )
    near = surveyed(ImmigrationSurveyor, APRIL, PASSPORT, "Biometrics appointment on 20 May 2026")
    assert [(each.first_day, each.last_day) for each in near.bulletins] == [
        (date(2026, 4, 6), date(2026, 4, 12))
    ]
    assert not far.findings and not near.findings


def test_what_was_just_typed_is_not_read_back():
    survey = surveyed(ImmigrationSurveyor, TODAY, "Passport expires 3 March 2028")
    assert all(each.first_day > TODAY for each in survey.bulletins)
    assert not survey.questions


@pytest.mark.parametrize(
    ("statements", "asked"),
    [
        ([PASSPORT, "My visa is valid until 1 June 2029"], True),
        (["Passport expires 3 March 2028 and visa expires 1 June 2029"], True),
        ([PASSPORT, "My visa is valid until 1 June 2027"], False),
        ([PASSPORT, "Mia's visa expires 1 June 2029"], False),
        ([PASSPORT, "New passport expires 1 May 2036", "Visa expires 1 June 2029"], False),
        ([PASSPORT, "Visa application due 1 June 2029"], False),
    ],
)
def test_a_passport_that_expires_before_its_holders_visa_is_a_question(statements, asked):
    assert ("immigration_passport_first" in codes(surveyed(ImmigrationSurveyor, TODAY, *statements))) == asked


def test_a_document_with_no_place_is_asked_about_until_it_has_one():
    bare = "Passport expires 3 March 2028"
    assert codes(surveyed(ImmigrationSurveyor, APRIL, bare)) == ["immigration_no_place"]
    assert not codes(surveyed(ImmigrationSurveyor, APRIL, bare, "My passport is in the desk drawer"))


@pytest.mark.parametrize(
    ("statement", "name", "runs_out"),
    [
        ("30 tablets, one a day, from 3 March", "your medicine", date(2026, 4, 2)),
        ("Metformin 500 mg, 60 tablets, twice daily, started 1 March", "Metformin", date(2026, 3, 31)),
        (
            "Picked up 56 capsules of omeprazole today, 2 capsules twice a day",
            "omeprazole",
            date(2026, 3, 24),
        ),
        ("Vitamin D: 12 capsules, once a week, from 2026-03-02", "Vitamin D", date(2026, 5, 25)),
        ("Sertraline 50mg, half a tablet a day, 14 tablets left", "Sertraline", date(2026, 4, 7)),
        ("Thyroxine, 90-day supply from 20 December", "Thyroxine", date(2026, 3, 20)),
        ("Apixaban, 60 tablets, one in the morning and one at night", "Apixaban", date(2026, 4, 9)),
        ("Ramipril, 2 boxes of 28 tablets, 1 tablet daily", "Ramipril", date(2026, 5, 5)),
        ("Iron, 30 tablets, 1 every other day", "Iron", date(2026, 5, 9)),
        ("Ramipril, 30 Tabletten, eine pro Tag, seit 3. März", "Ramipril", date(2026, 4, 2)),
    ],
)
def test_a_supply_gives_one_refill_date(statement, name, runs_out):
    told = fact(statement)
    (refill,) = surveyed(HealthSurveyor, TODAY, told).findings
    assert (told.domain, refill.title, refill.due) == (
        "health",
        f"Refill {name}: the supply runs out",
        runs_out,
    )
    assert not remembered_days(told)


@pytest.mark.parametrize(
    "statements",
    [
        ["Ibuprofen, 24 tablets, up to 3 a day as needed"],
        ["Lisinopril 10 mg, 2 tablets a day"],
        ["Amoxicillin course, 21 capsules, three a day"],
        ["Metformin, 30 tablets, one a day, refill by 5 April"],
        ["Metformin, 30 tablets, one a day", "Refill metformin by 5 April"],
        ["Metformin, 30 tablets, one a day", "Stopped taking metformin"],
    ],
)
def test_no_refill_is_raised_on_a_guess_or_beside_a_remembered_one(statements):
    assert not surveyed(HealthSurveyor, TODAY, *statements).findings


def test_a_new_box_replaces_the_last():
    boxes = fact("Metformin, 30 tablets, one a day"), fact("metformin: 60 tablets, one a day", days_later=28)
    assert [each.due for each in surveyed(HealthSurveyor, APRIL, *boxes).findings] == [date(2026, 6, 6)]


def test_a_refill_with_no_count_lasts_as_long_as_the_last():
    boxes = fact("Metformin, 30 tablets, one a day"), fact("Refilled metformin today", days_later=28)
    assert [each.due for each in surveyed(HealthSurveyor, APRIL, *boxes).findings] == [date(2026, 5, 7)]
    assert not remembered_days(*boxes)


def test_the_audit_finds_a_twin_and_a_finding_with_no_fact():
    surveyor, box = HealthSurveyor(SETTINGS), fact("Metformin, 30 tablets, one a day")
    survey = surveyor.survey([snapshot(box)], TODAY)
    dated = box.model_copy(update={"dates": fact("Refill by 9 April").dates})
    assert surveyor.audit(survey, [snapshot(box)]) == []
    assert "repeats" in surveyor.audit(survey, [snapshot(dated)])[0]
    assert "no standing fact" in surveyor.audit(survey, [snapshot()])[0]


VISIT = date(2026, 3, 20)


@pytest.mark.parametrize(
    ("facts", "more"),
    [
        (["GP appointment on 20 March"], {}),
        (
            [],
            {
                "items": [
                    OpenItem(id="k3f9", domain="email", title="City Hospital: appointment", happens_on=VISIT)
                ]
            },
        ),
        (
            [],
            {
                "events": [
                    Witness(source_id="e", kind=Kind.APPOINTMENT, text="Cardiologist", place="c", day=VISIT)
                ]
            },
        ),
    ],
)
def test_saved_questions_are_shown_before_the_visit_that_they_suit(facts, more):
    questions = "Ask the doctor about the rash", "Ask the dentist about the crown"
    (bulletin,) = surveyed(HealthSurveyor, TODAY, *questions, *facts, **more).bulletins
    assert (bulletin.first_day, bulletin.last_day) == (date(2026, 3, 17), VISIT)
    assert "the rash" in bulletin.lines[0]
    assert "crown" not in " ".join(bulletin.lines)


def person(name, **days):
    return Person(contact_id=name, name=name, **days)


@pytest.mark.parametrize(("year", "day"), [(2027, 28), (2028, 29)])
def test_a_leap_day_birthday_comes_every_year(year, day):
    today = date(year, 2, 20)
    (found,) = surveyed(RelationshipSurveyor, today, people=[person("Leo", birthday="2000-02-29")]).findings
    assert (found.happens_on, found.title) == (date(year, 2, day), f"Leo: birthday (turns {year - 2000})")
    (told,) = reminders(Facts([fact("Leo's birthday is 29 February")]), today)
    assert told.date.days == (date(year, 2, day),)


def test_each_persons_day_is_raised_once():
    people = [
        person("Ann Lee", birthday="--03-20", anniversary="2016-04-02"),
        person("Lee, Ann", birthday="1986-03-20"),
        person("Bo Lee", anniversary="2016-04-02"),
        person("Zoë Park", birthday="--03-22"),
        person("Ivo Berg", birthday="--03-22"),
    ]
    survey = surveyed(RelationshipSurveyor, TODAY, "Zoe's birthday is 22 March", people=people)
    assert [each.title for each in survey.findings] == [
        "Ann Lee: birthday (turns 40)",
        "Ann Lee and Bo Lee: anniversary (10 years)",
        "Ivo Berg: birthday",
    ]


def test_two_days_for_one_birthday_are_a_question():
    people = [person("Ann Lee", birthday="--03-20")]
    survey = surveyed(RelationshipSurveyor, TODAY, "Ann Lee's birthday is 21 March", people=people)
    assert (codes(survey), len(survey.findings)) == (["relationships_two_dates"], 1)


LEASE = (
    "I decided to renew the lease rather than move north, assuming the rent holds until 1 June 2027. "
    "Review on 1 September"
)


def test_a_plain_decision_is_prompted_for_once_with_its_grounds():
    told = fact(LEASE)
    (prompt,) = surveyed(DecisionSurveyor, TODAY, told).findings
    assert (prompt.due, prompt.title) == (
        date(2026, 9, 1),
        "Review your decision: I decided to renew the lease",
    )
    assert prompt.remarks[:2] == (
        'Alternatives: "move north".',
        'You assumed: "the rent holds until 1 June 2027".',
    )
    assert not remembered_days(told)


def test_a_deadline_inside_a_decision_stays_a_deadline():
    told = fact("I decided to review the contract by 20 March")
    assert remembered_days(told) == [date(2026, 3, 20)]
    assert not surveyed(DecisionSurveyor, TODAY, told).findings


def test_a_plain_outcome_finds_its_decision_or_is_asked_about():
    made = fact(LEASE), fact("We chose the small bank. Revisit in 3 months")
    named = surveyed(DecisionSurveyor, APRIL, *made, fact("Outcome of the lease: it was fine", days_later=9))
    assert [each.due for each in named.findings] == [date(2026, 6, 10)]
    vague = surveyed(DecisionSurveyor, APRIL, *made, fact("Outcome: good", days_later=9))
    assert (len(vague.findings), codes(vague)) == (2, ["decisions_stray_outcome"])


def test_an_outcome_is_never_given_to_a_later_decision():
    decisions, strays = decisions_in([fact("Outcome of the lease: fine"), fact(LEASE, days_later=1)])
    assert (decisions[0].outcomes, len(strays)) == ([], 1)


def test_listed_grounds_are_told_apart():
    assert reasoning_in("Stay. Alternatives: go; wait. Assumptions: rents fall. Review: 2027-01-01.") == (
        "Stay",
        ("go", "wait"),
        ("rents fall",),
        (),
    )


def test_learning_shows_the_newest_step_of_each_subject_and_all_that_was_saved_in_turn():
    saved = [fact(f"Book {name}", "learning") for name in "ABCDE"]
    steps = fact("Spanish: next, lesson 3"), fact("Next step for Spanish: lesson 4", days_later=1)
    april, may = surveyed(LearningSurveyor, APRIL, *steps, *saved, "Exam on 3 June").bulletins
    assert april.lines[0] == "Next step for Spanish: lesson 4"
    assert len(april.lines) == 4
    assert {*april.lines[1:], *may.lines[1:]} == {f"Saved: Book {name}" for name in "ABCDE"}
