import dagster as dg

from cos_assets.definitions import build_definitions
from cos_assets.launch import execute
from tests.support.evaluated import BILL, local, run_slots


def test_each_evaluation_is_a_fresh_kept_asset_below_briefs_with_its_own_job(installation):
    definitions = build_definitions(installation.home)
    for period in ("daily", "weekly", "monthly"):
        key = dg.AssetKey(["evaluations", period])
        spec = definitions.resolve_assets_def(key).get_asset_spec(key)
        assert [dep.asset_key for dep in spec.deps] == [dg.AssetKey("briefs")]
        assert spec.freshness_policy
        assert definitions.resolve_job_def(f"evaluate_{period}").asset_layer.selected_asset_keys == {key}


def test_dagster_gets_numbers_to_plot_and_no_mail(installation):
    installation.deliver(BILL)
    run_slots(installation, ["05:00", "21:30"])

    result = execute(installation.home, "evaluate_daily", {"cos/at": local("22:00").isoformat()})

    (event,) = result.get_asset_materialization_events()
    metadata = event.materialization.metadata
    assert metadata["expected_runs"] == dg.FloatMetadataValue(3.0)
    assert metadata["missed_runs"] == dg.FloatMetadataValue(1.0)
    assert "model_tokens" not in metadata
    assert not [
        path for path in installation.files_holding("Payment unsucc") if path.startswith("var/dagster")
    ]
