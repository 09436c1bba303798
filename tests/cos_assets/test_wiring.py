from dataclasses import replace
from datetime import timedelta

import dagster as dg
import pytest

from cos_assets import definitions
from cos_assets.briefs import briefs_asset
from cos_assets.domains import DOMAINS
from cos_assets.domains.essentials import Essential, undeclared
from cos_assets.wiring import unwired
from rules.records.settings import Settings
from tests.support.messages import message


@pytest.fixture
def real(installation):
    installation.cos("remember", "The spare key is with the neighbour")
    installation.home.ledger("task-results").touch()
    return definitions.build_definitions(installation.home)


def lacks(real, **changes):
    parts = {name: getattr(real, name) for name in ("assets", "jobs", "schedules", "sensors")}
    return unwired(DOMAINS.values(), dg.Definitions(**parts | changes)).get("email", [])


def without(real, name):
    return [asset for asset in real.assets if not any(key.path[-1] == name for key in asset.keys)]


def test_every_domain_has_all_five_things(installation, monkeypatch):
    monkeypatch.setattr(definitions, "begun_domains", lambda *_: list(DOMAINS.values()))
    real = definitions.build_definitions(installation.home)
    dg.Definitions.validate_loadable(real)
    assert unwired(DOMAINS.values(), real) == {}
    assert not any(map(undeclared, DOMAINS.values()))


def test_each_thing_that_the_definitions_lose_is_noticed(real):
    assert Essential.SCHEDULE in lacks(real, schedules=[])
    assert lacks(real, assets=without(real, "candidates")) == [Essential.ARTEFACT]
    assert lacks(real, assets=[*without(real, "briefs"), briefs_asset([], Settings())]) == [Essential.ROUTE]
    assert lacks(real, sensors=[]) == [Essential.SILENCE_DETECTOR]


@pytest.mark.parametrize(
    ("change", "lack"),
    [
        ({"unchanged": " "}, Essential.UNCHANGED_LINE),
        ({"max_source_age": timedelta()}, Essential.SILENCE_DETECTOR),
    ],
)
def test_a_domain_that_declares_too_little_is_left_out_until_it_is_mended(installation, change, lack):
    installation.deliver(message("Payment failed", "Your payment of $84.20 failed."))
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(DOMAINS, "email", replace(DOMAINS["email"], **change))
        dg.Definitions.validate_loadable(definitions.build_definitions(installation.home))
        latest = installation.run()
    assert (latest["items"], latest["coverage_confirmed"]) == ([], False)
    assert f"Email is not enabled, so its sources were not read: it lacks {lack}." in installation.brief()
    assert len(installation.run()["items"]) == 1


def test_the_graph_leaves_out_a_domain_that_nothing_watches(installation, monkeypatch):
    monkeypatch.setattr(definitions.Cadence, "sensors", lambda _: [])
    installation.run_graph()
    assert "it lacks a silence detector" in installation.brief()
    assert not installation.home.chain("source/email").exists()
