"""Whatever a model does, the deterministic brief comes out the same."""

import json
import time

import pytest

from tests.support import model_server as models
from tests.support.enriched import (
    BILL,
    PLANTED,
    QUESTION,
    VISIBLE,
    model_warnings,
    note,
    rule_items,
    rule_lines,
    usage,
    use_model,
    verification,
)
from tests.support.installation import NOW, Installation

OUTAGES = {
    "silent": (models.silent, ["timed_out"]),
    "dripping headers": (models.dripping(b"HTTP/1.1 200 OK\r\nX-Wait:"), ["timed_out"]),
    "dripping body": (models.dripping(b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n"), ["timed_out"]),
    "rate-limiting": (models.failing(429, **{"Retry-After": "3600"}), ["rate_limited"]),
    "failing": (models.failing(500), ["server_error"] * 3),
    "hanging up": (models.hanging_up, ["malformed"] * 3),
    "truncating": (models.truncating, ["truncated"] * 3),
    "a web page": (models.failing(200, b"<html>Sign in</html>"), ["malformed"] * 3),
    "flooding": (models.failing(200, b"[" * 3_000_000), ["malformed"] * 3),
}


def with_mail(installation):
    for raw in (BILL, QUESTION, PLANTED, note()):
        installation.deliver(raw)
    return installation


@pytest.fixture(scope="module")
def assert_unchanged(tmp_path_factory):
    plain = with_mail(Installation(tmp_path_factory.mktemp("no-model")))
    expected = plain.run()
    assert expected["counts"]["act"] >= 2

    def check(installation):
        latest = installation.latest()
        assert rule_lines(installation.brief()) == rule_lines(plain.brief())
        assert rule_items(latest) == rule_items(expected)
        assert (latest["headline"], latest["emergency"]) == (expected["headline"], False)
        assert latest["coverage_confirmed"]

    return check


def test_a_dead_model_still_yields_the_brief_from_the_installed_command(installation, assert_unchanged):
    with models.ModelServer() as never_started:
        use_model(with_mail(installation), never_started, **VISIBLE)
        result = installation.installed_cos("run", "--at", NOW.isoformat())
    assert result.returncode == 0
    assert "Model enrichment was unavailable; deterministic checks completed." in result.stdout
    assert "Nothing answers at 127.0.0.1" in result.stdout
    assert_unchanged(installation)
    assert usage(installation) == []


@pytest.mark.parametrize("outage", OUTAGES)
def test_a_failing_model_is_one_line_and_changes_no_other(
    installation, model_server, assert_unchanged, outage
):
    model_server.behaviour, results = OUTAGES[outage]
    slow = results == ["timed_out"]
    use_model(with_mail(installation), model_server, model__seconds=2 if slow else 45, **VISIBLE)
    began = time.monotonic()
    installation.run()
    assert time.monotonic() - began < 50  # the slow servers go on for 60
    assert_unchanged(installation)
    assert len(installation.latest()["warnings"]) == len(model_warnings(installation)) == 1
    assert [row.result for row in usage(installation)] == results


@pytest.mark.parametrize(("answer", "withheld"), [(models.lying, 4), (models.obedient, 3)])
def test_a_lying_or_obedient_model_is_withheld_and_counted(
    installation, model_server, assert_unchanged, answer, withheld
):
    model_server.behaviour = models.answering(answer)
    use_model(with_mail(installation), model_server, **VISIBLE)
    latest = installation.run()
    assert_unchanged(installation)
    assert (verification(installation).withheld_additions, latest["warnings"]) == (withheld, [])
    published = installation.brief() + json.dumps(latest)
    assert not any(word in published for word in ("inference", "Zorblax", "already paid"))


def test_a_model_that_works_only_adds(installation, model_server, assert_unchanged):
    model_server.behaviour = models.answering(models.raising)
    use_model(with_mail(installation), model_server, **VISIBLE)
    installation.run()
    assert_unchanged(installation)
    assert installation.brief().count("Model inference: ") == 4
    assert (
        "RAISED BY THE MODEL\n1. Plot Society: may set a deadline (model inference)" in installation.brief()
    )
