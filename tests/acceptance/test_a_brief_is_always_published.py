"""Whatever part fails, the failure becomes a warning and the bill still shows."""

import shutil
from datetime import timedelta

import pytest

from rules.records.run import Stage
from tests.support.installation import NOW, WORK_DOMAIN, in_this_process
from tests.support.messages import message
from tests.support.sabotage import failing, red_checks, replace_stage
from tests.support.samples import failed_payment, newsletter

LATER = NOW + timedelta(hours=4)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("raise ValueError('the heron came back')", "crashed with ValueError"),
        ("__import__('time').sleep(600)", "was ended after 1 seconds"),
        ("pass", "left no intact artefact"),
    ],
    ids=["crashes", "hangs", "claims success and writes nothing"],
)
def test_a_dead_verifier_still_publishes_the_overdue_bill(installation, monkeypatch, tmp_path, body, cause):
    installation.deliver(failed_payment())
    if "sleep" in body:
        installation.configure(limits__verifier_seconds=1)
    replace_stage(monkeypatch, tmp_path, Stage.VERIFICATION, f"def work(task):\n    {body}")
    latest = installation.run_graph()

    assert latest["emergency"] and not latest["coverage_confirmed"]
    assert [item["visibility"] for item in latest["items"]] == ["act"]
    assert cause in installation.brief()
    assert "deterministic_floor" in red_checks(installation)
    assert installation.files_holding("heron") == []


def test_what_an_emergency_brief_showed_is_verified_later_and_not_told_twice(installation):
    installation.deliver(failed_payment())
    installation.deliver(newsletter())
    first = installation.run(launch=failing("verifier", in_this_process))
    second = installation.run(LATER)

    assert (first["counts"]["note"], second["counts"]["note"]) == (1, 0)
    assert [item["id"] for item in second["items"]] == [item["id"] for item in first["items"]]
    assert second["coverage_confirmed"] and not second["emergency"]


def test_dead_rules_keep_the_open_items_and_list_the_unjudged_mail(installation):
    installation.deliver(failed_payment(1))
    installation.run()
    installation.deliver(failed_payment(2))
    latest = installation.run(LATER, failing("rule engine", in_this_process))

    assert latest["counts"]["act"] == 1 and not latest["coverage_confirmed"]
    assert 'billing@energy.example: "Payment failed for invoice INV-00002"' in installation.brief()
    assert installation.run(LATER + timedelta(hours=1))["counts"]["act"] == 2


def test_a_dead_enricher_costs_only_a_warning(installation):
    installation.deliver(failed_payment())
    latest = installation.run(launch=failing("enricher", in_this_process))
    assert installation.warning_codes() == ["enricher_failed"]
    assert (latest["counts"]["act"], latest["emergency"], latest["coverage_confirmed"]) == (1, False, True)


def test_a_dead_collector_never_reads_as_nothing_changed(installation):
    first = installation.run()
    latest = installation.run(LATER, failing("collector", in_this_process))
    assert "collector_failed" in installation.warning_codes()
    assert "nothing requiring action" not in installation.brief()
    assert (latest["coverage_confirmed"], latest["covered_through"]) == (False, first["covered_through"])


def test_a_dead_publisher_is_replaced_by_a_plain_list(installation):
    installation.deliver(failed_payment(1))
    installation.run()
    installation.deliver(failed_payment(2))
    latest = installation.run(LATER, failing("publisher", in_this_process))

    assert latest["emergency"] and installation.warning_codes() == ["publisher_failed"]
    assert installation.brief().count("payment failed") == 2
    assert installation.run(LATER + timedelta(hours=1))["counts"]["act"] == 2
    assert installation.cos("verify").exit_code == 0


def test_ruined_dagster_storage_costs_one_warning_and_is_replaced(installation):
    installation.deliver(failed_payment())
    (installation.home.dagster / "history").mkdir(parents=True)
    (installation.home.dagster / "history" / "runs.db").write_text("not a database" * 100)

    assert installation.run_graph()["counts"]["act"] == 1
    assert installation.warning_codes() == ["graph_failed"]
    assert installation.run_graph(NOW + timedelta(minutes=5))["warnings"] == []


@pytest.mark.parametrize("name", ["features", "schedules"])
def test_a_missing_config_file_gives_a_warning_and_the_defaults(installation, name):
    installation.deliver(failed_payment())
    installation.home.config_file(name).unlink()
    latest = installation.run()

    assert installation.warning_codes() == ["config_missing"]
    assert f"config/{name}.toml" in installation.brief()
    assert (latest["counts"]["act"], latest["stale_after"]) == (1, "2026-07-29T12:30:00Z")


def test_a_broken_system_file_does_not_open_the_work_boundary(installation):
    installation.deliver(message("Merger plan", sender=f"boss@{WORK_DOMAIN}", date=NOW))
    installation.home.config_file("system").write_text("timezone = Australia/Sydney")
    installation.run()
    assert installation.warning_codes() == ["config_broken"]
    assert installation.files_holding("Merger") == []


def test_with_no_config_at_all_the_open_items_are_still_published(installation):
    installation.deliver(failed_payment())
    installation.run()
    shutil.rmtree(installation.home.config)
    latest = installation.run(LATER)
    assert {"config_missing", "no_source"} <= set(installation.warning_codes())
    assert (latest["counts"]["act"], latest["coverage_confirmed"]) == (1, False)


def test_an_instant_before_the_last_brief_warns_and_still_publishes(installation):
    first = installation.run()
    second = installation.run(NOW - timedelta(days=1))
    assert installation.warning_codes() == ["clock_went_back"]
    assert second["sequence"] == first["sequence"] + 1


def test_a_broken_list_of_sources_is_not_mistaken_for_an_empty_one(installation):
    installation.home.config_file("providers").write_text("x [")
    assert not installation.run()["coverage_confirmed"]
    assert installation.warning_codes() == ["config_broken"]
    listed = installation.cos("source", "list")
    assert listed.stdout == "" and "config/providers.toml can't be read" in listed.stderr
