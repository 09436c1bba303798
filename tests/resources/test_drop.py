import json
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resources.drop import CORRECTIONS, absorb_drops, add_drop
from resources.home import Home
from resources.ledger import Ledger
from rules.records.correction import Correction

AT = datetime(2026, 7, 29, 7, 30, tzinfo=UTC)


class Killed(BaseException):
    pass


def post(home, item_id, second=0, key=""):
    body = json.dumps({"item_id": item_id, "action": "done"}).encode()
    add_drop(home, CORRECTIONS, body, AT + timedelta(seconds=second), key)


def corrected(home):
    return [each.item_id for each in Ledger(home.ledger("corrections"), Correction)]


@given(st.lists(st.sampled_from(["a", "b", "c", "d", "run"]), max_size=8))
def test_each_key_counts_once_and_in_order_however_posts_and_runs_interleave(steps):
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        for second, step in enumerate([*steps, "run"]):
            absorb_drops(home, AT) if step == "run" else post(home, step, second, key=step)
        assert corrected(home) == list(dict.fromkeys(step for step in steps if step != "run"))


@pytest.mark.parametrize("survived", range(3))
@pytest.mark.parametrize(("owner", "step"), [(Ledger, "append"), (Path, "unlink")])
def test_a_run_killed_at_any_step_loses_and_repeats_nothing(tmp_path, monkeypatch, owner, step, survived):
    home = Home(tmp_path)
    for second, item_id in enumerate("abc"):
        post(home, item_id, second)
    real, lives = getattr(owner, step), iter(range(survived))

    def dying(*arguments):
        if next(lives, None) is None:
            raise Killed
        real(*arguments)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(owner, step, dying)
        absorb_drops(home, AT)
    home.ledgers.mkdir(exist_ok=True)
    with home.ledger("corrections").open("a") as file:
        file.write('{"schema": "correction/v1", "item')
    assert absorb_drops(home, AT) == ()
    assert corrected(home) == ["a", "b", "c"]
    assert not list(home.drop("corrections").iterdir())


def test_unusable_files_are_kept_warned_of_for_a_day_and_stop_nothing(tmp_path):
    home = Home(tmp_path)
    post(home, "a")
    folder = home.drop("corrections")
    (folder / "20260101T000000.000000Z-aa.json").write_text("{torn")
    (folder / "20260101T000000.000000Z-bb.json").mkdir()
    (folder / "notes.txt").write_text('{"item_id": "b", "action": "done"}')
    (folder / ".still-being-written.part").write_text("{")
    (warning,) = absorb_drops(home, AT)
    assert (warning.code, warning.text[:7], corrected(home)) == ("drop_unusable", "3 files", ["a"])
    assert len(list(home.unusable_drops("corrections").iterdir())) == 3
    assert absorb_drops(home, AT + timedelta(hours=23)) == (warning,)
    assert absorb_drops(home, AT + timedelta(hours=25)) == ()


def test_a_ledger_that_cannot_be_written_is_a_warning_and_the_drop_waits(tmp_path):
    home = Home(tmp_path)
    post(home, "a")
    home.ledger("corrections").mkdir(parents=True)
    assert [warning.code for warning in absorb_drops(home, AT)] == ["drop_waiting"]
    home.ledger("corrections").rmdir()
    assert (absorb_drops(home, AT), corrected(home)) == ((), ["a"])
