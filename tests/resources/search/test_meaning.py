import json
import sqlite3
import zlib
from contextlib import closing
from importlib.util import find_spec

import pytest

from cos_assets.cli.search import every_domain
from cos_assets.personal_model.building import build_model
from resources.models.embedded import fetch_labeller
from resources.models.exchanges import usage_ledger
from resources.search.index import SearchIndex
from resources.search.points import point_documents
from rules.errors import CosError
from tests.support.installation import NOW
from tests.support.model_server import failing, silent
from tests.support.modelled import SCAN, SISTER, built, furnish, labelled, stages
from tests.support.remembering import found, remember

CAR = "The mechanic says the car needs new brakes"
SYNONYMS = {"automobile": "car", "garage": "mechanic", "tumour": "oncology", "redone": "repeated"}


def embedding(request):
    """Counts words, and takes a few for each other."""
    rows = []
    for index, text in enumerate(request.body["input"]):
        vector = [0.0] * 512
        for word in (each for each in text.lower().split() if each != "the"):
            vector[zlib.crc32(SYNONYMS.get(word, word).encode()) % 512] += 1
        rows.append({"index": index, "embedding": vector})
    request.respond(200, json.dumps({"data": rows[::-1], "usage": {"prompt_tokens": 7}}).encode())


@pytest.fixture
def served(installation, model_server):
    furnish(installation).configure(model__url=model_server.url, model__embeddings_name="near")
    model_server.behaviour = lambda request: (embedding if "input" in request.body else failing(400))(request)
    remember(installation, CAR)
    return installation


def fill(installation):
    return index(installation).fill_in_vectors()


def index(installation):
    return SearchIndex(installation.home, every_domain, clock=lambda: NOW)


def texts(installation, query, hidden=()):
    return [hit.text for hit in index(installation).search(query, hidden=hidden)]


def sent(server):
    return " ".join(text for request in server.requests for text in request.body.get("input", ()))


def stored_passages(installation):
    with closing(sqlite3.connect(installation.home.index("search"))) as database:
        return [row[0] for row in database.execute("SELECT text FROM passages")]


def test_the_real_model_finds_paraphrases_that_words_miss(installation):
    if not all(map(find_spec, ("huggingface_hub", "onnxruntime", "tokenizers"))):
        pytest.skip("the labeller extra is not installed")
    furnish(installation)
    remember(installation, CAR)
    wanted = {
        "vehicle repair": CAR,
        "cancer test": SCAN,
        "money owed": "Amount due",
        "sleeping outdoors": "tent",
    }
    assert stages(build_model(installation.home, NOW))["vectors"] == "skipped"
    assert [found(installation, query) for query in wanted] == [[]] * len(wanted)
    try:
        fetch_labeller(installation.home.embedded_model)
    except CosError:
        pytest.skip("the model hub can't be reached")
    assert stages(build_model(installation.home, NOW))["vectors"] == "complete"
    for query, words in wanted.items():
        assert words in found(installation, query)[0]["text"]
    assert found(installation, "quantum chromodynamics") == found(installation, '"vehicle repair"') == []
    assert found(installation, "spare key \udcff")[0]["text"] == SISTER
    installation.configure(model__embeddings=False)
    assert found(installation, "vehicle repair") == []


def test_a_server_is_asked_nothing_by_a_search_until_a_build_has_made_vectors(served, model_server):
    assert texts(served, "automobile garage") == [] and model_server.connections == 0
    assert fill(served).waiting == 0
    assert texts(served, "automobile garage") == [CAR]
    assert {each.path for each in model_server.requests} == {"/v1/embeddings"}
    assert [each.tokens for each in usage_ledger(served.home)] == [7] * len(model_server.requests)
    assert fill(served).done == 0


def test_a_hit_with_every_word_comes_before_one_that_is_only_near(served):
    literal = "Aunt Bea keeps an automobile magazine and some old paint tins out in her garage somewhere"
    remember(served, literal)
    fill(served)
    assert texts(served, "automobile garage") == [literal, CAR]


def test_a_server_sees_no_hidden_domain_no_address_and_no_query_about_work(served, model_server):
    served.configure(work__terms=["Bluebird"])
    remember(served, "The plumber answers at pipes@trade.example")
    fill(served)
    texts(served, "the plan for Bluebird")
    assert "plumber" in sent(model_server) and "tent" in sent(model_server)
    assert not any(word in sent(model_server) for word in ("oncology", "@", "plan"))


def test_with_deltas_off_a_server_sees_mail_alone(served, model_server):
    served.configure(model__deltas=False)
    fill(served)
    assert "tent" in sent(model_server) and "brakes" not in sent(model_server)


def test_a_model_that_passes_its_input_on_needs_consent(served, model_server):
    served.configure(model__embeddings_name="near:cloud")
    with pytest.raises(CosError, match="consent_host"):
        fill(served)
    assert model_server.connections == 0


def test_filling_in_stops_at_half_of_a_cap_and_goes_on_once_there_is_room(served, model_server):
    served.configure(model__daily_tokens=100)
    assert fill(served).waiting and model_server.connections == 0
    served.configure(model__daily_tokens=100_000)
    assert fill(served).done


def test_what_is_hidden_is_not_found_by_meaning(served):
    served.configure(assistant__hidden_domains=[])
    fill(served)
    [hit] = index(served).search("tumour redone")
    assert hit.text == SCAN and texts(served, "tumour redone", {hit.domain}) == []


def test_forgetting_and_a_wider_work_boundary_take_the_vectors_away(served):
    fill(served)
    [hit] = index(served).search("automobile garage")
    assert served.cos("memory", "forget", hit.id).exit_code == 0
    assert texts(served, "automobile garage") == [] and CAR not in stored_passages(served)
    assert any("tent" in each for each in stored_passages(served))
    served.configure(work__domains=["postbox.example"])
    fill(served)
    assert not any("have the tent" in each for each in stored_passages(served))


@pytest.mark.parametrize(
    "fault",
    [
        silent,
        failing(500),
        failing(200, b"<html>"),
        failing(200, b'{"data": [{"embedding": [0, 0]}]}'),
        failing(200, b'{"data": [{"embedding": "AAAA"}]}'),
    ],
)
def test_a_failing_server_leaves_the_search_by_words_and_says_so(served, model_server, monkeypatch, fault):
    before = found(served, "brakes")
    fill(served)
    monkeypatch.setattr("resources.search.meaning._QUERY_SECONDS", 0.2)
    model_server.behaviour = fault
    result = served.cos("search", "brakes", "--json")
    assert json.loads(result.stdout) == before != [] and "by words alone" in result.stderr


def test_a_search_is_answered_in_the_middle_of_a_backfill(served, model_server):
    impatient, answers = SearchIndex(served.home, every_domain, patience=0), []

    def searching_first(request):
        served.home.profile.write_text(f"Likes marmalade {len(answers)}\n")
        answers.append(len(impatient.search("marmalade")))
        embedding(request)

    model_server.behaviour = searching_first
    fill(served)
    assert len(answers) > 1 and set(answers) == {1}


def test_a_point_is_found_until_it_is_forgotten_and_not_if_it_draws_on_something_hidden(installation):
    doctor = labelled(built(furnish(installation)), "Dr Osei")
    assert [hit["kind"] for hit in found(installation, "osei")] == ["fact", "point"]
    assert index(installation).document(doctor.id, {"voice"})
    assert "point" not in [hit.kind for hit in index(installation).search("osei", hidden={"memory"})]
    assert index(installation).document(doctor.id, {"memory"}) is None
    installation.cos("model", "forget", doctor.id)
    assert [hit["kind"] for hit in found(installation, "osei")] == ["fact"]


def test_no_point_gives_away_mail_that_search_may_not_find(installation):
    built(furnish(installation))
    whole = [each.text for each, _ in point_documents(installation.home, lambda _id: True)]
    assert any("Camping" in text for text in whole)
    assert not any(
        "Camping" in each.text for each, _ in point_documents(installation.home, lambda _id: False)
    )
