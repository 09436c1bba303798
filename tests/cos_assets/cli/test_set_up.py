"""`cos init`, `cos source` and `cos config`."""

import json
import shutil

import pytest


def settings(installation):
    return json.loads(installation.cos("config", "show", "--json").stdout)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["init", "--timezone", "Mars/Olympus", "--address", "me@example.org"], "IANA time zone"),
        (["init", "--timezone", "UTC", "--address", "me"], "not an address"),
        (["init", "--timezone", "UTC"], "--address"),
        (["run"], "cos init"),
        (["source", "list"], "cos init"),
    ],
)
def test_without_a_home_a_bad_start_says_why_and_creates_nothing(installation, arguments, said):
    shutil.rmtree(installation.home.root)
    result = installation.cos(*arguments)
    assert (result.exit_code, said in result.stderr) == (2, True)
    assert not installation.home.root.exists()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["config", "set", "horizons.act", "soon"], "valid integer"),
        (["config", "set", "horizon.act", "3"], "Did you mean horizons.act?"),
        (["config", "set", "schedules.briefs", "25:00"], "schedules.briefs"),
        (["source", "add", "mail-folder", "../up", "."], "letters, digits"),
        (["source", "add", "mail-folder", "gone", "/no/such/folder"], "does not exist"),
        (["source", "remove", "other"], "cos source list"),
        (["run", "--at", "2026-07-29T07:30"], "UTC offset"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(installation, arguments, said):
    before = settings(installation)
    result = installation.cos(*arguments)
    assert (result.exit_code, said in result.stderr) == (2, True)
    assert settings(installation) == before


def test_settings_are_typed_and_comments_survive(installation):
    for key, value in {
        "horizons.act": "3",
        "schedules.briefs": "07:00, 18:00",
        "sources.local.skip_folders": "Old",
    }.items():
        assert installation.cos("config", "set", key, value).exit_code == 0
    now = settings(installation)
    assert (now["horizons"]["act"], now["schedules"]["briefs"]) == (3, ["07:00", "18:00"])
    assert now["sources"]["local"]["skip_folders"] == ["Old"]
    assert installation.home.config_file("schedules").read_text().startswith("# Local times")

    installation.cos("config", "unset", "horizons.act")
    assert settings(installation)["horizons"]["act"] == 7


def test_init_again_restores_a_missing_file_and_keeps_the_rest(installation):
    before = settings(installation)
    installation.home.config_file("schedules").unlink()
    assert installation.cos("init").exit_code == 0
    assert installation.home.config_file("schedules").exists() and settings(installation) == before


def test_a_relative_path_is_stored_whole(installation, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    installation.cos("config", "set", "model.api_key_file", "model.key")
    assert settings(installation)["model"]["api_key_file"] == str(tmp_path / "model.key")
