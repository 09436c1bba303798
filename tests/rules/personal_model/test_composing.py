from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resources.personal_model.feeds import lexicon
from rules.activity.records import Seen, Session
from rules.personal_model.composing import Composition
from rules.personal_model.corrections import Action, Correction, read_corrections, with_corrections
from rules.personal_model.delta import YOU, Claim, Entity, Gate, Window
from rules.personal_model.from_activity import read_session
from rules.personal_model.from_mail import read_mail
from rules.personal_model.from_notes import read_words
from rules.personal_model.gates import Gates
from rules.personal_model.pages import edits, render
from rules.personal_model.snapshot import Point, Snapshot
from rules.personal_model.vocabulary import Feed, Kind, Predicate
from rules.plain_text import one_line
from rules.records.settings import Settings, Work
from tests.support.desk import FORGED, finding_of, mail, moment
from tests.support.messages import OPERATOR
from tests.support.modelled import PRIYA, labelled

SETTINGS = Settings(addresses=(OPERATOR,), work=Work(domains=("employer.example",), terms=("Zebrafish",)))
GATES = Gates(SETTINGS, lexicon())
AT = datetime(2026, 7, 5, 19, tzinfo=UTC)  # a Sunday


def mailed(day, subject, text="Are you free?", sender=PRIYA, **more):
    reading = read_mail(
        finding_of(mail(day, subject, text, sender=sender, **more)), None, SETTINGS, lexicon()
    )
    return reading and GATES.delta(*reading)


def noted(text):
    return GATES.delta(*read_words(text, Feed.MEMORY, AT, text, lexicon().domain(text), lexicon()))


def seen(at, app, title, url=""):
    def shown(text):
        return (Seen(text=text, app=app, frame_id="f1", at=at, last_at=at),) if text else ()

    session = Session(
        id=f"{at}", start=at, end=at, apps=(app,), digest="", titles=shown(title), urls=shown(url)
    )
    return GATES.delta(*read_session(session, lexicon()))


def model_of(*deltas):
    return Composition(deltas, [], lexicon(), UTC, max(each.at for each in deltas)).snapshot()


QUOTES = (
    "Ana knows Olek and me",
    "Ana knows Olek from Zebrafish",
    "Ana told Olek the card 4111 1111 1111 1111",
)
OURS = (f"address:{OPERATOR}", "address:dana@employer.example")
WINDOW = Window("w", Feed.MEMORY, "w", AT, QUOTES, frozenset(OURS))
SOUND = Claim(
    Entity.named(Kind.PERSON, "Ana"), Predicate.KNOWS, Entity.named(Kind.PERSON, "Olek"), QUOTES[0], ""
)


@pytest.mark.parametrize(
    ("gate", "fault"),
    [
        (None, {}),
        (Gate.EVIDENCE, {"quote": "Ana knows Olek well"}),
        (Gate.IDENTITY, {"object": Entity.named(Kind.PERSON, "Ole")}),
        (Gate.IDENTITY, {"object": Entity.named(Kind.PERSON, "me")}),
        (Gate.IDENTITY, {"object": SOUND.subject}),
        (Gate.IDENTITY, {"object": Entity(Kind.PERSON, "address:olek@post.example", "Olek")}),
        (Gate.IDENTITY, {"object": Entity(Kind.PERSON, OURS[0], "Olek")}),
        (Gate.VOCABULARY, {"predicate": "resents"}),
        (Gate.VOCABULARY, {"predicate": Predicate.LIVES_IN}),
        (Gate.VOCABULARY, {"predicate": Predicate.RELATED_TO, "object": YOU, "role": "enemy"}),
        (Gate.CONFIDENCE, {"confidence": 0.59}),
        (Gate.CONFIDENCE, {"confidence": float("nan")}),
        (Gate.PRIVACY, {"quote": QUOTES[1]}),
        (Gate.PRIVACY, {"quote": QUOTES[2]}),
        (Gate.PRIVACY, {"object": Entity(Kind.PERSON, OURS[1], "Olek")}),
    ],
)
def test_each_gate_rejects_its_planted_fault(gate, fault):
    delta = GATES.delta(WINDOW, [replace(SOUND, **fault)])
    assert (len(delta.claims), delta.rejected) == ((0, {gate: 1}) if gate else (1, {}))


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("My sister Ana Rivera is moving", [("Ana Rivera", "sister")]),
        ("Zoë O'Neill is my accountant", [("Zoë O'Neill", "accountant")]),
        ("Ring Olek, my landlord", [("Olek", "landlord")]),
        ("my dentist is Dr Osei", [("Dr Osei", "dentist")]),
        ("See my doctor Monday", []),
        ("Rex is my sister's dog", []),
    ],
)
def test_people_are_read_from_how_they_are_introduced(text, people):
    assert list(lexicon().people_in(text)) == people


@pytest.mark.parametrize(
    ("window", "matters"),
    [
        (("Code", "● beds.py — allotment — Visual Studio Code"), {"allotment"}),
        (("LibreOffice Calc", "Kitchen budget.ods - LibreOffice Calc"), {"Kitchen budget"}),
        (
            ("firefox", "(3) Lentil soup | Recipes — Mozilla Firefox", "https://www.recipes.example/1"),
            {"Lentil soup"},
        ),
        (("Chrome", "Inbox (12) - sam@post.example - Google Chrome"), set()),
        (("Terminal", "~/src/allotment"), set()),
        (("Spotify", "Some Band - Their Song"), set()),
    ],
)
def test_a_title_names_its_matter_and_not_its_furniture(window, matters):
    points = model_of(seen(AT, *window)).points
    assert {each.label for each in points if each.kind in (Kind.TOPIC, Kind.PROJECT)} == matters


def test_forged_mail_and_newsletters_claim_nothing():
    assert mailed(1, "Pay now", sender="Example Energy <billing@energy.example>", headers=FORGED) is None
    assert mailed(1, "News", "Our week.", "Shop <news@shop.example>", headers={"List-Id": "<shop>"}) is None


def test_a_first_name_joins_the_one_who_bears_it_and_no_one_when_two_do():
    note = noted("My friend Priya is vegetarian")
    assert labelled(model_of(mailed(1, "Dinner"), note), "Priya Nair is your friend")
    other = mailed(2, "Books", sender="Priya Shah <priya.shah@post.example>")
    assert labelled(model_of(mailed(1, "Dinner"), other, note), "Priya is your friend")


def test_a_namesake_at_another_address_is_another_person():
    model = model_of(mailed(1, "Dinner"), mailed(2, "Money", sender="Priya Nair <priya@elsewhere.example>"))
    assert [each.label for each in model.points].count("Priya Nair") == 2


def test_a_rhythm_is_a_face_while_it_is_regular_and_lasts():
    def bills(*days):
        return [
            mailed(day, "Your bill", "Amount due: AUD 80.00.", "Tap Water <bills@tap.example>")
            for day in days
        ]

    def rhythms(*deltas):
        return [face.label for face in model_of(*deltas).faces if face.kind == "billing"]

    assert rhythms(*bills(1, 11, 92, 183, 274)) == ["Tap Water bills you about every quarter"]
    assert rhythms(*bills(1, 50, 300)) == rhythms(*bills(1, 31, 62), mailed(400, "Dinner")) == []
    assert labelled(model_of(*bills(1), mailed(500, "Dinner")), "Tap Water").state == "past"


def test_volumes_span_domains_and_name_their_faces():
    sundays = [AT + timedelta(weeks=week) for week in range(3)]
    model = model_of(
        *(seen(at, "Obsidian", "Garden beds") for at in sundays),
        *(seen(at + timedelta(hours=1), "Numbers", "Mortgage sums") for at in sundays),
        mailed(3, "Flights to Lisbon"),
        noted("The hotel in Lisbon is near the river"),
        mailed(4, "Choir practice"),
    )
    assert labelled(model, "You come back to “Garden beds” on Sundays, usually in the evening")
    assert labelled(model, "Lisbon").inferred
    thread = labelled(model, "Priya Nair comes up in hobbies and travel")
    assert {model.element(each).label for each in thread.members} == {"Hobbies", "Travel", "Priya Nair"}
    assert any(each.label.startswith("Sundays are for") for each in model.volumes)
    assert model.root.sources[0].at >= moment(3)


def test_titles_that_begin_alike_are_one_project_with_whoever_is_written_to_meanwhile():
    def evening(day, part):
        at = AT + timedelta(days=day)
        notes, chat = seen(at, "Obsidian", f"Book club {part}"), seen(at, "Signal", "Mei Lin")
        return notes.model_copy(update={"claims": notes.claims + chat.claims})

    model = model_of(*map(evening, range(4), ("list", "dates", "snacks", "rota")))
    assert labelled(model, "Mei Lin seems involved in Book club").inferred
    assert [face.label for face in model.faces if face.kind == "project"] == [
        "You come back to Book club on most days, usually in the evening"
    ]


@settings(max_examples=10)
@given(st.randoms())
def test_the_order_of_the_deltas_changes_nothing(chance):
    deltas = [noted("My friend Priya likes Lisbon"), noted("Go to Lisbon"), seen(AT, "Signal", "Priya Nair")]
    assert model_of(*chance.sample(deltas, 3)).digest == model_of(*deltas).digest


def page_of(label="Ana", summary="Your sister."):
    points = (
        Point(id="p1", kind=Kind.PERSON, label=label, summary=summary, inferred=True),
        Point(id="p2", kind=Kind.PERSON, label="Olek"),
    )
    return render(Snapshot(points=points), "stamp")["people"]


PIECES = [
    "**",
    "<!--",
    "-->",
    " p1 00000000 00000000 ",
    "written: p9",
    "\\",
    "_(past)_",
    ": ",
    "- ",
    "é",
    "a",
    " ",
]
AWKWARD = st.lists(st.sampled_from(PIECES), max_size=8).map(lambda parts: one_line("".join(parts)))


@given(AWKWARD.filter(bool), AWKWARD)
def test_an_untouched_page_holds_no_edit_whatever_its_labels(label, summary):
    assert edits([page_of(label, summary)]) == []


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda page: page.replace("Your sister", "Your\n  sister").replace("- **", "* **"), []),
        (lambda page: page.replace("**", ""), []),
        (lambda page: page.replace("**Ana**", "Anita"), [(Action.RENAME, "p1", "Anita")]),
        (
            lambda page: page.replace("-->\n", "--> Twin.\n", 1),
            [(Action.DESCRIBE, "p1", "Your sister. Twin.")],
        ),
        (lambda page: page[: page.index("- **Olek")], []),
        (lambda page: "", []),
        (lambda page: page.replace("- **Olek** <!-- p2", "Olek: has a van\n<!--"), None),
        (lambda page: page + "the safe pin is 4821\n", [(Action.NOTE, "", "the safe pin is [secret]")]),
    ],
)
def test_a_page_as_people_save_it_gives_only_what_they_meant(change, expected):
    found = edits([change(page_of())])
    assert found == expected if expected is not None else {each.action for each in found} == {Action.NOTE}


def test_corrections_are_read_as_typed_and_recorded_once():
    text = "* Rename [P1] : Ana\nforget p2\n- note 2026-07-01: I swim\n- merge p3\n"
    found, unread = read_corrections(text)
    assert [each.line for each in found] == ["- rename p1: Ana", "- forget p2", "- note 2026-07-01: I swim"]
    assert unread == [4] and with_corrections(text, [*found, Correction(Action.NOTE, "", "I swim")]) == text
