import json
from datetime import timedelta

from resources.feature_changes import feature_changes
from tests.support.enriched import BILL, ODD_SENTENCE, note, use_model, without_verifier
from tests.support.installation import NOW
from tests.support.model_server import answering, failing, lying, raising


def day(number):
    return NOW + timedelta(days=number)


def features(installation, at):
    report = json.loads(installation.cos("features", "--json", "--at", at.isoformat()).stdout)
    return {each["feature"]: each for each in report["features"]}


def unmet(status):
    return [each["code"] for each in status["conditions"] if not each["met"]]


def with_a_raise(installation, server, **settings):
    server.behaviour = answering(raising)
    use_model(installation, server, **settings)
    installation.deliver(note())
    return installation.run()


def test_a_home_with_no_model_says_so(installation):
    result = installation.cos("features")
    assert (result.exit_code, "No model is configured" in result.stdout) == (0, True)
    states = {name: (each["state"], each["earned"]) for name, each in features(installation, NOW).items()}
    assert states == {
        "model_labels": ("observed", False),
        "model_summaries": ("observed", False),
        "draft_generation": ("off", False),
    }


def test_an_observed_feature_stays_out_of_the_brief_and_shows_what_it_would_add(installation, model_server):
    installation.deliver(BILL)
    latest = with_a_raise(installation, model_server)
    assert (latest["counts"]["review"], latest["warnings"]) == (0, [])
    assert "inference" not in installation.brief()
    shown = installation.cos("features", "--at", NOW.isoformat()).stdout
    assert "Would have added 1" in shown
    assert '"Garden news", news@plots.example (raises it to review)' in shown
    assert f'may set a deadline — the mail says: "{ODD_SENTENCE}"' in shown


def test_fourteen_clean_days_earn_a_feature_and_switch_nothing(installation, model_server):
    with_a_raise(installation, model_server)
    model_server.behaviour = answering(lying)
    installation.deliver(BILL)
    for number in range(1, 15):
        installation.run(day(number))
    assert unmet(features(installation, day(13))["model_labels"]) == ["observed"]
    labels, summaries, _ = features(installation, day(14)).values()
    assert (labels["earned"], labels["state"]) == (True, "observed")
    assert (unmet(summaries), summaries["withheld"]) == (["unsupported_rate"], {"date": 1})

    installation.configure(model__name="another")
    assert unmet(features(installation, day(14))["model_labels"]) == ["observed"]


def test_an_emergency_brief_counts_against_a_feature(installation, model_server):
    with_a_raise(installation, model_server)
    installation.run(day(1), launch=without_verifier)
    assert "briefs_published" in unmet(features(installation, day(1))["model_labels"])


def test_every_switch_is_recorded_however_it_was_made(installation, model_server):
    for _ in range(2):
        assert installation.cos("config", "set", "features.model_labels_visible", "true").exit_code == 0
    installation.cos("config", "unset", "features.model_labels_visible")
    with_a_raise(installation, model_server, features__draft_generation_observe=True)
    assert [(each.flag, each.value, each.how) for each in feature_changes(installation.home)] == [
        ("model_labels_visible", True, "cos config"),
        ("model_labels_visible", False, "cos config"),
        ("draft_generation_observe", True, "edited by hand"),
    ]


def test_a_raise_stays_until_the_day_that_its_quote_names(installation, model_server):
    [item] = with_a_raise(installation, model_server, features__model_labels_visible=True)["items"]
    assert (item["visibility"], item["due"]) == ("review", None)
    assert ODD_SENTENCE in installation.brief()
    assert "It is inference" in installation.cos("why", item["id"], "--at", NOW.isoformat()).stdout
    for number in (1, 2, 15, 22):
        assert [each["id"] for each in installation.run(day(number))["items"]] == [item["id"]]
        assert "(model inference), on Thu 20 Aug" in installation.brief()
    assert installation.run(day(24))["items"] == []


def test_a_raise_goes_when_it_is_done_or_labels_go_dark(installation, model_server):
    [item] = with_a_raise(installation, model_server, features__model_labels_visible=True)["items"]
    installation.configure(features__model_labels_visible=False)
    assert installation.run(day(1))["items"] == []
    installation.configure(features__model_labels_visible=True)
    assert len(installation.run(day(2))["items"]) == 1
    installation.cos("done", item["id"], "--at", day(2).isoformat())
    assert installation.run(day(3))["items"] == []


def test_an_uncovered_language_gets_a_label_and_no_free_text(installation, model_server):
    text = "Gentile cliente, la sua bolletta non è stata pagata e il servizio sarà sospeso da lunedì per lei."
    installation.deliver(note("Avviso", text))
    with_a_raise(installation, model_server, features__model_labels_visible=True)
    assert (model_server.subjects[0], model_server.requests[0].asked) == ("Avviso", ["label"])
    assert f'Model inference: it may set a deadline (from "{text}")' in installation.brief()


def test_failed_calls_are_counted_by_cause(installation, model_server):
    model_server.behaviour = failing(500)
    use_model(installation, model_server)
    installation.deliver(note())
    installation.run()
    labels = features(installation, NOW)["model_labels"]
    assert (labels["calls"], labels["failed_calls"]) == (1, {"server_error": 1})
    assert (
        "1 of 1 call failed: server error 1." in installation.cos("features", "--at", NOW.isoformat()).stdout
    )
    assert features(installation, day(15))["model_labels"]["calls"] == 0
