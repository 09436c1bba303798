import dagster as dg

from cos_assets import definitions
from cos_assets.launch import dagster_instance
from resources.home import HOME_VARIABLE


def test_what_a_command_records_is_read_by_the_daemons_ordinary_storage(installation):
    with dagster_instance(installation.home) as ours:
        ours.report_runless_asset_event(dg.AssetMaterialization("noted"))
        with dg.DagsterInstance.from_config(str(installation.home.dagster)) as daemons:
            assert daemons.get_latest_materialization_event(dg.AssetKey("noted"))
    assert not list(installation.home.dagster_events.glob("*-wal"))  # so every database has been closed


def test_dagster_finds_the_definitions_although_they_are_built_only_on_demand(installation, monkeypatch):
    from dagster._core.workspace.autodiscovery import loadable_targets_from_loaded_module

    monkeypatch.setenv(HOME_VARIABLE, str(installation.home.root))
    assert "defs" not in vars(definitions)
    try:
        (found,) = loadable_targets_from_loaded_module(definitions)
        assert found.target_definition is definitions.defs
    finally:
        vars(definitions).pop("defs", None)
