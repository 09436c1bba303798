"""What a release stored opens, whole, in every later one."""

import json
from datetime import timedelta

import pytest

from tests.support.kept_homes import HOMES, LAST_RUN, unpack


def holds(now, then):
    """A later release may add fields, and may not lose or change one."""
    if isinstance(then, dict):
        return isinstance(now, dict) and all(key in now and holds(now[key], then[key]) for key in then)
    if isinstance(then, list):
        return isinstance(now, list) and len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("archive", sorted(HOMES.glob("*.tar.xz")), ids=lambda path: path.name)
def test_a_kept_home_opens_whole_and_runs_on(archive, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    installation = unpack(archive, tmp_path)
    assert installation.cos("verify").exit_code == 0
    for command, then in json.loads((tmp_path / "reports.json").read_text()).items():
        assert then and holds(json.loads(installation.cos(*command.split(), "--json").stdout), then), command
    assert "licence" in installation.cos("search", "wallet").stdout
    assert json.loads(installation.cos("sql", "select count(*) n from publications", "--json").stdout) == [
        {"n": 2}
    ]

    before = installation.latest()
    after = installation.run(LAST_RUN + timedelta(hours=1))
    assert after["sequence"] == before["sequence"] + 1
    assert after["coverage_confirmed"] and after["counts"]["note"] == 0
    # The home has two briefs a day apart, and its own evaluation noticed those between.
    assert set(installation.warning_codes()) <= {"evaluation_missed_runs"}
    for part in ("items", "upcoming"):
        assert {item["id"] for item in after[part]} == {item["id"] for item in before[part]}
    assert installation.cos("verify").exit_code == 0


def test_a_lost_or_changed_field_would_be_noticed():
    assert holds([{"id": "a", "new": 1}], [{"id": "a"}])
    assert not any(holds(now, [{"id": "a"}]) for now in ([], [{}], [{"id": "b"}]))
