import pytest

from cos_assets.personal_model import building, consultant
from cos_assets.personal_model.building import build_model
from resources.models.exchanges import Exchanges, usage_ledger
from resources.personal_model import snapshot
from resources.personal_model.store import answers
from tests.support.installation import NOW
from tests.support.model_server import answering, failing
from tests.support.modelled import SCAN, all_text, built, labelled, stages
from tests.support.remembering import remember, told

FACT = "Tomasz has settled in Porto"


def claim(**changes):
    row = {"quote": FACT, "subject": "Tomasz", "subject_kind": "person", "predicate": "lives_in"}
    return row | {"object": "Porto", "object_kind": "place", "confidence": 0.8} | changes


@pytest.fixture
def home(installation, model_server):
    installation.configure(model__url=model_server.url, model__name="small")
    model_server.behaviour = answering(lambda request: {"claims": [claim()]})
    installation.fact = remember(installation, FACT)["id"]
    return installation


@pytest.fixture
def in_process(monkeypatch):
    monkeypatch.setattr(building, "ask_child", lambda _module, request, *_, **__: consultant.answer(request))


def test_a_confined_child_asks_once_for_each_window_and_never_about_a_hidden_domain(home, model_server):
    remember(home, SCAN)
    line = labelled(built(home), "Tomasz lives in Porto")
    assert line.inferred and (line.sources[0].model, line.sources[0].quote) == ("small", FACT)
    built(home)
    [request] = model_server.requests
    schema = request.body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["claims"]["items"]["properties"]["quote"]["enum"] == [FACT]
    assert [each.tasks for each in usage_ledger(home.home)] == [("deltas",)]
    told(home, "memory", "forget", home.fact)
    built(home)
    assert [path for path in home.files_holding("Porto") if not path.startswith("ledger/memory")] == []


@pytest.mark.parametrize(
    ("gate", "fault"),
    [
        ("evidence", {"quote": "Tomasz has left Porto"}),
        ("identity", {"subject": "Zorblax"}),
        ("vocabulary", {"predicate": "dislikes"}),
        ("confidence", {"confidence": 0.3}),
    ],
)
def test_each_gate_keeps_a_models_fault_out(home, model_server, in_process, gate, fault):
    model_server.behaviour = answering(lambda request: {"claims": [claim(**fault)]})
    assert "lives_in" not in all_text(built(home))
    assert [(each.claims, each.rejected) for each in answers(home.home)] == [((), {gate: 1})]


def test_a_crash_after_the_answer_costs_no_second_call(home, model_server, in_process, monkeypatch):
    def die(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Exchanges, "finish", die)
        build_model(home.home, NOW)
    assert labelled(built(home), "Tomasz lives in Porto").support == 1
    assert len(model_server.requests) == 1


def test_a_failing_server_degrades_the_build_and_is_asked_again(home, model_server, in_process):
    working, model_server.behaviour = model_server.behaviour, failing(401)
    build = build_model(home.home, NOW)
    assert build.status == "degraded" and stages(build)["snapshot"] == "complete"
    assert labelled(snapshot(home.home), FACT)
    model_server.behaviour = working
    assert labelled(built(home), "Tomasz lives in Porto")


def test_half_of_each_cap_is_left_to_the_briefs(home, model_server, in_process):
    remember(home, "The bins go out on Tuesday")
    home.configure(model__daily_tokens=20_000)
    model_server.behaviour = answering(lambda request: {"claims": []}, usage=(10_000, 50))
    built(home)
    assert len(model_server.requests) == 1


@pytest.mark.parametrize("setting", [{"model__deltas": False}, {"model__consent_host": "127.0.0.1"}])
def test_nothing_is_sent_when_deltas_are_off_or_consent_was_only_for_mail(home, model_server, setting):
    home.configure(**setting)
    built(home)
    assert model_server.connections == 0


def test_a_builds_calls_do_not_make_a_briefs_last_call_count_twice(home, model_server, in_process):
    built(home)
    mail = Exchanges(home.home)
    [done] = Exchanges(home.home, "delta-exchanges").about([home.fact]).values()
    mail.finish(done.model_copy(update={"usage": done.usage.model_copy(update={"call_id": "mail"})}))
    remember(home, "The bins go out on Tuesday")
    built(home)
    mail.charge_interrupted()
    assert len(list(usage_ledger(home.home))) == 3
