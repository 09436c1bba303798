from resources.memory.questions import Questions
from rules.records.base import Notice
from rules.records.settings import Work
from tests.support.installation import NOW
from tests.support.remembering import remember, reported, told


def test_a_brief_tells_three_questions_and_none_twice(installation):
    for thing in ("rego", "rates", "rent"):
        remember(installation, f"{thing} due 04/08/2027")
    briefs = [[each["code"] for each in installation.run()["questions"]] for _ in range(3)]
    assert briefs == [["ambiguous_date"] * 3, ["history"], []]
    assert len(reported(installation, "questions")) == 4


def test_an_answer_is_a_fact_that_cites_its_question(installation):
    [question] = installation.run()["questions"]
    assert f"cos answer {question['id']}" in installation.brief()
    fact = told(installation, "answer", question["id"], "No, a week is enough")
    assert fact["source"]["source_id"] == f"question:{question['id']}"
    assert fact["statement"].endswith("Answer: No, a week is enough")
    assert reported(installation, "questions") == []
    assert installation.cos("answer", question["id"], "Yes").exit_code == 2


def test_a_question_goes_when_it_is_dismissed_or_its_fact_is_forgotten(installation):
    first, second = (remember(installation, f"{thing} due 04/08/2027") for thing in ("rego", "rent"))
    told(installation, "answer", first["questions"][0]["id"], "--dismiss")
    told(installation, "memory", "forget", second["id"])
    assert [each["status"] for each in reported(installation, "questions", "--all")] == [
        "dismissed",
        "lapsed",
    ]


def test_a_question_waits_until_a_brief_has_really_carried_it(installation):
    questions = Questions(installation.home)
    asked = questions.for_brief([Notice(code="history", text="Older mail too?")], NOW, Work())
    assert asked and questions.for_brief([], NOW, Work()) == asked


def test_a_question_about_a_fault_lapses_with_it(installation):
    questions = Questions(installation.home)
    assert questions.for_brief([Notice(code="credential", text="New password?")], NOW, Work())
    assert questions.for_brief([], NOW, Work()) == [] == reported(installation, "questions")
