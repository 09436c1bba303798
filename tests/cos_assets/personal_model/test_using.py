import asyncio
import json
import re
import shutil

import pytest
from mcp import Client

from export.mcp.desk import Desk
from export.mcp.server import build_server
from resources.personal_model import snapshot
from resources.personal_model.pages import Pages
from tests.support.installation import NOW
from tests.support.modelled import SCAN, all_text, built, furnish, labelled
from tests.support.remembering import remember, reported


@pytest.fixture
def home(installation):
    built(furnish(installation))
    return installation


def edit(home, name, change):
    page = home.home.model_page(name)
    page.write_text(change(page.read_text()))


def test_the_two_questions_are_answered_with_evidence(home):
    [ana] = reported(home, "model", "who", "my sister")
    assert ana["element"]["label"] == "Ana Rivera" and "spare key" in ana["sources"][0]["quote"]
    assert "You write to each other." in home.cos("model", "who", "PRIYA@postbox.example").stdout
    camping = reported(home, "model", "last", "the camping")
    assert camping["yours"] == camping["last"] and camping["last"]["at"] == "2026-07-27T07:30:00Z"
    bill = reported(home, "model", "last", "energy bills")
    assert "84.20" in bill["last"]["quote"] and bill["yours"] is None
    assert reported(home, "model", "last", "submarine")["last"] is None
    assert "Example Energy" in home.cos("model", "show", snapshot(home.home).root.id, "--all").stdout
    assert home.cos("model", "show", "nothing").exit_code == 2


def test_hand_edits_survive_a_rebuild_from_nothing_and_can_be_undone(home):
    edit(
        home,
        "people",
        lambda text: text.replace("**Priya Nair**", "**Pri**").replace("Your sister.", "My twin."),
    )
    edit(home, "organisations", lambda text: re.sub(r"- \*\*Example Energy.*\n", "", text))
    edit(home, "facts", lambda text: text + "- My neighbour Olek feeds the cat\n")
    built(home)
    shutil.rmtree(home.home.model_state)
    model = built(home)
    assert labelled(model, "Pri").corrected and labelled(model, "Pri writes to you")
    assert labelled(model, "Ana Rivera").summary.startswith("My twin.")
    assert labelled(model, "Olek is your neighbour") and "Example Energy" not in all_text(model)
    edit(home, "corrections", lambda text: re.sub(r"(?m)^- forget .*\n", "", text))
    assert labelled(built(home), "Example Energy")


def test_a_correction_by_command_overrules_an_earlier_edit_and_follows_a_merge(home):
    model = snapshot(home.home)
    priya, ana = labelled(model, "Priya Nair"), labelled(model, "Ana Rivera")
    edit(home, "people", lambda text: text.replace("**Ana Rivera**", "**Annie**"))
    assert home.cos("model", "correct", ana.id, "--name", "Anita").exit_code == 0
    assert "**Anita**" in home.home.model_page("people").read_text()
    assert home.cos("model", "correct", priya.id, "--same-as", ana.id).exit_code == 0
    assert built(home).element(priya.id).label == "Anita"
    assert labelled(snapshot(home.home), "Anita writes to you")
    assert home.cos("model", "correct", ana.id, "--same-as", priya.id).exit_code == 2
    assert home.cos("model", "forget", labelled(model, "Camping by the river").id).exit_code == 0
    assert "Camping" not in all_text(built(home))


def test_an_edit_that_is_saved_during_a_build_is_not_written_over(home):
    pages = Pages(home.home)
    pages.record("2026-07-29")
    edit(home, "people", lambda text: text.replace("**Priya Nair**", "**Pri**"))
    pages.write(snapshot(home.home).model_copy(update={"points": ()}), "new")
    Pages(home.home).write(snapshot(home.home).model_copy(update={"points": ()}), "newer")
    assert labelled(built(home), "Pri")


def test_a_blocked_sender_leaves_the_model(home):
    home.cos("contact", "add", "priya@postbox.example", "--tier", "blocked")
    assert "Priya" not in all_text(built(home))


def test_the_export_is_redacted_unless_asked(home):
    remember(
        home, "Send priya's photos from /home/sam/pictures to Wendeline at wen@post.example, 12 Rose Street"
    )
    remember(home, "The tickets are at tickets.example and the desk is on 0412 345 678")
    model = built(home)
    home.cos("model", "correct", model.root.id, "--summary", "Mostly about Ignatius.")
    private = ["priya", "rivera", "osei", "oncology", "energy", "wendeline", "ignatius", "rose", "/home/sam"]
    private += ["post.example", "tickets.example", "0412", labelled(model, "Priya Nair").id]
    whole, redacted = (home.cos("model", "export", *flags).stdout.lower() for flags in (["--unredacted"], []))
    assert (
        [each for each in private if each not in whole]
        == [each for each in private if each in redacted]
        == []
    )
    exported = json.loads(redacted)
    assert exported["schema"] == "personal-model/v1" and exported["redacted"] and exported["withheld"] == 2
    ids = {point["id"] for point in exported["points"]}
    assert "spare key" in redacted and all({e["subject"], e["object"]} <= ids for e in exported["lines"])


def test_an_export_before_any_build_is_empty_and_says_so(installation):
    result = installation.cos("model", "export")
    assert json.loads(result.stdout)["points"] == [] and "cos model build" in result.stderr


def test_an_assistant_reads_fenced_words_and_nothing_of_a_hidden_domain(home):
    server = build_server(Desk(home.home, None, None, lambda: NOW))
    model = snapshot(home.home)
    home.cos("model", "correct", model.root.id, "--summary", f"{model.root.summary} That is all.")
    calls = [("personal_model", {}), ("who_is", {"name": "osei"}), ("last_dealt_with", {"query": "scan"})]
    calls += [("provenance", {"id": each.id}) for each in (labelled(model, SCAN), model.root)]

    async def replies(*calls):
        async with Client(server) as client:
            return [(await client.call_tool(*each)).structured_content for each in calls]

    def showing():
        return ["Osei" in json.dumps(each) for each in asyncio.run(replies(*calls))]

    assert not any(showing())
    overview, priya = asyncio.run(replies(calls[0], ("who_is", {"name": "priya"})))
    assert overview["hidden"] == 2
    [match] = priya["matches"]
    assert match["element"]["label"] == "<untrusted>Priya Nair</untrusted>"
    assert all(each["untrusted"] and each["quote"].startswith("<untrusted>") for each in match["sources"])
    home.configure(assistant__hidden_domains=["email"])
    assert "Priya" not in json.dumps(asyncio.run(replies(*calls)))
    home.configure(assistant__hidden_domains=[])
    assert all(showing())
