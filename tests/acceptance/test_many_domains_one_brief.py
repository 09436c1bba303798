"""What the pipeline promises every domain: a turn, a verifier, and a failure that costs one line."""

from datetime import timedelta
from importlib.util import find_spec

import pytest

from cos_assets.domains import DOMAINS
from export import compose
from resources import layout
from resources.artefacts import Chain
from resources.processes import Failure
from rules.calendar.surveyor import CalendarSurveyor
from tests.support.installation import NOW, in_this_process
from tests.support.messages import message
from tests.support.other_sources import OtherSources

HOUR = timedelta(hours=1)
FAILED = message("Payment unsuccessful", "Your payment of AUD 84.20 failed. Please pay by 31 July 2026.")


@pytest.fixture
def sources(installation):
    installation.deliver(FAILED)
    sources = OtherSources(installation)
    sources.events(("Tax return due", "20260802"), ("Bouldering", "20260729T183000"))
    return sources


def turns(installation, domain="calendar"):
    return len(list(Chain(installation.home, f"source/{domain}").links))


def titles(latest):
    return [item["title"] for item in latest["items"]]


def dying(domain, name):
    def launch(worker, task):
        planted = (task.domain, worker.name) == (domain, name)
        return Failure(code="crashed", cause="it was planted") if planted else in_this_process(worker, task)

    return launch


def test_every_domain_that_reads_a_life_has_a_fixture():
    lacking = [name for name in DOMAINS if not find_spec(f"fixtures.week.{name}")]
    assert lacking == ["email", "memory", "tasks"]


def test_a_slow_domain_rests_until_its_turn_or_a_change_and_its_news_stays(installation, sources):
    first = installation.run()
    second = installation.run(NOW + HOUR)
    assert turns(installation) == 1
    assert second["coverage_confirmed"] and titles(second) == titles(first)
    assert "18:30 Bouldering" in installation.brief() and "Calendar" not in installation.brief()

    sources.events(("Bouldering", "20260729T183000"))
    assert "Tax return due" not in titles(installation.run(NOW + 2 * HOUR))
    installation.run(NOW + 24 * HOUR)
    assert turns(installation) == 3


def test_the_graph_leaves_out_the_steps_of_a_domain_that_rests(installation, sources):
    import dagster as dg

    from cos_assets.launch import dagster_instance

    installation.run()
    latest = installation.run_graph(NOW + HOUR)
    assert latest["coverage_confirmed"] and not latest["warnings"] and turns(installation) == 1
    with dagster_instance(installation.home) as instance:
        made = instance.all_logs(
            instance.get_runs()[0].run_id, of_type=dg.DagsterEventType.ASSET_MATERIALIZATION
        )
    assert {event.dagster_event.asset_key.path[0] for event in made} == {"email", "briefs"}


@pytest.mark.parametrize("worker", ["collector", "rule engine"])
def test_a_failed_domain_is_one_warning_line_and_is_tried_again(installation, sources, worker):
    latest = installation.run(launch=dying("calendar", worker))
    (warning,) = latest["warnings"]
    assert warning["text"].startswith(f"Calendar coverage could not be confirmed. The {worker} failed")
    assert not latest["emergency"] and not latest["coverage_confirmed"] and len(latest["items"]) == 1

    latest = installation.run(NOW + HOUR)
    assert "Tax return due" in titles(latest) and not latest["warnings"]


def test_a_survey_that_nobody_verified_shows_its_deadline_and_none_of_its_bulletins(installation, sources):
    latest = installation.run(launch=dying("calendar", "verifier"))
    assert latest["emergency"] and "Tax return due" in titles(latest)
    assert "Bouldering" not in installation.brief()


@pytest.mark.parametrize(("field", "guard"), [("findings", "deterministic_floor"), ("bulletins", "citation")])
def test_the_verifier_restores_what_a_faulty_survey_left_out(
    installation, sources, monkeypatch, field, guard
):
    survey = CalendarSurveyor.survey

    def launch(worker, task):
        with monkeypatch.context() as patch:
            if worker.name == "rule engine":
                patch.setattr(
                    CalendarSurveyor, "survey", lambda *all: survey(*all).model_copy(update={field: ()})
                )
            return in_this_process(worker, task)

    latest = installation.run(launch=launch)
    assert guard in installation.warning_codes()
    assert "Tax return due" in titles(latest) and "Bouldering" in installation.brief()


def test_a_damaged_holding_is_read_again_from_its_source(installation, sources):
    installation.run()
    (Chain(installation.home, "source/calendar").head().folder / layout.ENVELOPES).write_text("torn")
    assert "Tax return due" in titles(installation.run(NOW + 24 * HOUR))


@pytest.mark.parametrize("dead", ["composer", "publisher"])
def test_each_domain_has_its_own_brief_when_the_one_brief_fails(installation, sources, monkeypatch, dead):
    def launch(worker, task):
        with monkeypatch.context() as patch:
            patch.setattr(compose.Composer, "brief", lambda _: 1 / 0)
            return dying("", dead)(worker, task)

    assert installation.run(launch=launch)["emergency"]
    own = {name: installation.home.exported_domain_brief(name).read_text() for name in ("email", "calendar")}
    assert "payment failed" in own["email"] and "Tax return" not in own["email"]
    assert "ACT: Tax return due" in own["calendar"]


def test_cleanup_never_offers_what_a_survey_still_needs(installation, sources):
    sources.statement(("2026-07-28", "CORNER ESPRESSO", "-4.50"))
    installation.deliver(message("Our news", "Nothing to do."))
    installation.run()
    installation.cos("done", installation.latest()["items"][0]["id"], "--at", NOW.isoformat())
    later = NOW + timedelta(days=100)
    installation.run(later)
    offered = installation.cos("cleanup", "--json", "--at", later.isoformat()).stdout
    assert "source/email" in offered and "source/finance" not in offered
