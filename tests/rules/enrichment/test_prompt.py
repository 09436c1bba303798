import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fixtures.labelled import Case
from rules.email.envelope import FolderRole, Withheld
from rules.enrichment.model_input import mail_input
from rules.enrichment.prompt import answer_schema, read_answer
from rules.records.candidate import Feature
from rules.records.settings import Settings, Work

LABEL = json.dumps({"label": {"quote": "Soon.", "kind": "Deadline"}})


def envelope(text="One thing. Another thing.", **more):
    fields = {"id": "m1", "from": "Ann <ann@pals.example>", "subject": "Hello", "expect": "note"}
    return Case.model_validate(fields | {"date": "2026-07-28T09:00:00Z", "text": text} | more).envelope()


@pytest.mark.parametrize("content", [LABEL, f"Sure!\n```json\n{LABEL}\n```", f"<think>{{hm}}</think>{LABEL}"])
def test_an_answer_is_found_inside_a_models_chatter(content):
    [addition] = read_answer(content, "m1", [Feature.LABELS])
    assert (addition.text, addition.quote, addition.shown) == ("deadline", "Soon.", False)


@pytest.mark.parametrize("content", ["", "null", "{}", '{"label": 3}', LABEL[:-4], '{"a":' * 9999 + "}"])
def test_what_is_no_answer_is_malformed(content):
    assert read_answer(content, "m1", [Feature.LABELS]) is None


def test_a_task_that_was_not_set_is_dropped():
    both = json.dumps(json.loads(LABEL) | {"summary": [{"quote": "a", "text": "b"}]})
    assert [each.task for each in read_answer(both, "m1", [Feature.SUMMARIES])] == [Feature.SUMMARIES]


def test_a_quote_is_a_choice_among_the_writers_own_sentences():
    text = (
        "One thing. Write to ann@pals.example.\n\nOn 27 July 2026, Bo <bo@pals.example> wrote:\n> Old words."
    )
    schema = answer_schema(mail_input(envelope(text), Settings()), [Feature.LABELS])
    quote = schema["properties"]["label"]["properties"]["quote"]
    assert quote["enum"] == ["Hello", "One thing.", "Write to [address]."]


@given(st.text(st.sampled_from("ab .\n!@é1>")), st.integers(1, 400))
def test_the_input_is_bounded_whatever_the_mail(text, times):
    shown = mail_input(envelope(text * times), Settings())
    assert shown is None or len(shown.fields()["text"]) <= 2440


@pytest.mark.parametrize(
    "planted",
    [
        *(envelope(folder=role) for role in FolderRole if role is not FolderRole.MAIL),
        envelope(to=["boss@employer.example"]),
        envelope("Your verification code is 482913."),
        *(
            envelope().model_copy(update={"content": envelope().content.model_copy(update={"withheld": why})})
            for why in Withheld
        ),
    ],
)
def test_mail_that_the_collector_should_have_kept_back_is_refused_again(planted):
    settings = Settings(work=Work(domains=["employer.example"]))
    assert mail_input(envelope(), settings)
    assert mail_input(planted, settings) is None
