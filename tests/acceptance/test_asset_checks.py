"""Each guard, on the real graph: the fault is planted, the check goes red, and the brief still goes out."""

from datetime import timedelta

import dagster as dg
import pytest

from cos_assets.launch import dagster_instance
from rules.records.run import Guard, Stage
from tests.support.faulty_imap import FaultyImap
from tests.support.imap_faults import hide_from_search
from tests.support.installation import NOW, WORK_DOMAIN
from tests.support.messages import message
from tests.support.sabotage import last_checks, proposing, red_checks, replace_stage
from tests.support.samples import failed_payment, newsletter


def assert_caught(installation, guard, code=None):
    assert red_checks(installation) == {guard}
    warning = next(each for each in installation.latest()["warnings"] if each["code"] == (code or guard))
    brief = installation.brief()
    assert brief.index(warning["text"]) < brief.index("payment failed")
    assert installation.latest()["counts"]["act"] == 1


def test_a_healthy_run_passes_every_check_and_tells_dagster_what_it_made(installation):
    installation.deliver(failed_payment())
    installation.deliver(message("Hello", "The heron came back to the pond this morning.", date=NOW))
    latest = installation.run_graph()

    assert {name: check.passed for name, check in last_checks(installation).items()} == dict.fromkeys(
        Guard, True
    )
    assert latest["warnings"] == []
    stages = ("source_envelopes", "rule_findings", "candidates", "verifications")
    keys = [*(dg.AssetKey(["email", name]) for name in stages), dg.AssetKey("briefs")]
    with dagster_instance(installation.home) as instance:
        made = [instance.get_latest_materialization_event(key).asset_materialization for key in keys]
    for materialization in made:
        assert materialization.partition == "2026-07-29"
        assert len(materialization.metadata["manifest_sha256"].value) == 64
        assert materialization.metadata["artefact"].value.startswith(str(installation.home.artefacts))
    assert made[0].metadata["stored"].value == 2
    assert "payment failed" in made[-1].metadata["brief"].value
    assert [path for path in installation.files_holding("heron") if not path.startswith("artefacts/")] == []


@pytest.mark.parametrize(
    "candidates",
    ["[]", "[Candidate(finding=f.model_copy(update={'visibility': Visibility.NOTE})) for f in findings]"],
    ids=["dropped", "lowered"],
)
def test_no_candidate_can_suppress_an_urgent_finding(installation, monkeypatch, tmp_path, candidates):
    installation.deliver(failed_payment())
    replace_stage(monkeypatch, tmp_path, Stage.CANDIDATES, proposing(candidates))
    assert installation.run_graph()["emergency"]
    assert_caught(installation, Guard.DETERMINISTIC_FLOOR)


def test_an_invented_finding_or_date_is_caught_and_never_published(installation, monkeypatch, tmp_path):
    installation.deliver(failed_payment())
    changes = "({'due': date(2031, 1, 1)}, {'finding_id': 'x', 'source_id': 'x', 'title': 'Invented debt'})"
    candidates = f"[Candidate(finding=f.model_copy(update=change)) for f in findings for change in {changes}]"
    replace_stage(monkeypatch, tmp_path, Stage.CANDIDATES, proposing(candidates))
    latest = installation.run_graph()

    assert_caught(installation, Guard.CITATION)
    assert last_checks(installation)[Guard.CITATION].metadata["breaches"].value == 2
    assert [item["due"] for item in latest["items"]] == ["2026-07-31"]
    assert "Invented" not in installation.brief()


def test_a_message_hidden_from_one_count_leaves_coverage_unconfirmed(installation, dovecot):
    for raw in (failed_payment(), newsletter()):
        dovecot.deliver(raw, received=NOW - timedelta(hours=1))
    with FaultyImap(dovecot, hide_from_search(2)) as proxy:
        installation.use_imap(dovecot)
        installation.configure(sources__personal__port=proxy.source().port)
        latest = installation.run_graph()

    assert_caught(installation, Guard.ABSENCE_PROOF, "coverage_mismatch")
    assert (latest["coverage_confirmed"], latest["covered_through"]) == (False, None)
    assert "coverage could not be confirmed" in installation.brief()


def test_work_mail_that_a_collector_let_through_stays_out_of_the_brief(installation, monkeypatch, tmp_path):
    installation.deliver(failed_payment())
    installation.deliver(
        message("Merger plan", "Please sign it by tomorrow.", sender=f"boss@{WORK_DOMAIN}", date=NOW)
    )
    program = """
        from cos_assets.children.collector import collect
        from rules.records.settings import Work

        def work(task):
            collect(task.model_copy(update={"settings": task.settings.model_copy(update={"work": Work()})}))
    """
    replace_stage(monkeypatch, tmp_path, Stage.SOURCE, program)
    installation.run_graph()

    assert_caught(installation, Guard.WORK_BOUNDARY)
    assert all(path.startswith("artefacts/source/") for path in installation.files_holding("Merger"))


@pytest.mark.parametrize(
    "leak",
    [
        {"subject": "Payment failed. Your verification code is 771204"},
        {"text": "Your payment failed. Passport number: PA771204", "withheld": "identity"},
    ],
    ids=["secret", "identity document"],
)
def test_a_leak_that_a_collector_stored_is_withheld(installation, monkeypatch, tmp_path, leak):
    installation.deliver(failed_payment())
    program = f"""
        from cos_assets.children.collector import collect
        from resources.intake import SourceIntake

        def work(task, store=SourceIntake.store):
            def leaky(self, envelope, *rest, **more):
                content = type(envelope.content).model_validate(envelope.content.model_dump() | {leak})
                store(self, envelope.model_copy(update={{"content": content}}), *rest, **more)

            SourceIntake.store = leaky
            collect(task)
    """
    replace_stage(monkeypatch, tmp_path, Stage.SOURCE, program)
    latest = installation.run_graph()

    assert red_checks(installation) == {Guard.IDENTITY_AND_SECRETS}
    assert Guard.IDENTITY_AND_SECRETS in installation.warning_codes()
    assert len(latest["items"]) == 1
    assert not [
        path for path in installation.files_holding("771204") if path.startswith(("export", "var/dagster"))
    ]


def test_a_missing_artefact_is_named(installation):
    installation.deliver(failed_payment())
    installation.run()
    lost = next(installation.home.artefacts.rglob("candidates.jsonl"))
    lost.unlink()
    installation.run_graph(NOW + timedelta(hours=1))

    assert_caught(installation, Guard.ARTEFACT_EXISTENCE)
    assert installation.home.relative(lost) in installation.brief()


def test_model_text_of_a_dark_feature_is_not_published(installation, monkeypatch, tmp_path):
    installation.deliver(failed_payment())
    addition = (
        "Addition(source_id=f.source_id, task='model_summaries', text='Your payment failed.', "
        "quote='Your payment failed.', shown=True)"
    )
    candidates = f"[Candidate(finding=f, additions=[{addition}]) for f in findings]"
    replace_stage(monkeypatch, tmp_path, Stage.CANDIDATES, proposing(candidates))
    installation.run_graph()

    assert_caught(installation, Guard.DARK_FEATURES)
    assert "Your payment failed." not in installation.brief()
