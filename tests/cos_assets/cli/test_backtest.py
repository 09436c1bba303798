"""`cos rules backtest`, against mail that real runs stored."""

import json
from datetime import timedelta

import pytest

from cos_assets import stages
from resources import layout
from resources.artefacts import Chain
from rules.records.run import Window
from tests.support.installation import NOW, in_this_process
from tests.support.messages import message

PACK = '[[rule]]\nid = "allotment"\nlevel = "act"\nphrases = ["plot inspection*"]\n'


@pytest.fixture
def pack(installation, tmp_path):
    installation.deliver(message("Allotments", "The plot inspection went well."))
    installation.deliver(message("Your bill", "Your bill of $84.20 is due on 8 August 2026."))
    installation.run()
    path = tmp_path / "new.toml"
    path.write_text(PACK)
    return path


def changes(installation, *arguments):
    report = json.loads(installation.cos("rules", "backtest", *arguments, "--json").stdout)
    return report["judged"], [(each["subject"], each["change"]) for each in report["changes"]]


def test_it_shows_what_would_change_and_changes_nothing(installation, pack):
    def files():
        return {path: path.read_bytes() for path in installation.home.root.rglob("*") if path.is_file()}

    before, result = files(), installation.cos("rules", "backtest", pack)
    assert result.exit_code == 0
    assert "1 of 2 stored messages" in result.stdout
    assert "Allotments\n    note (general.note) -> act (allotment)" in result.stdout
    assert files() == before


def test_it_takes_in_history_and_counts_each_message_once(installation, pack):
    installation.deliver(message("Old news", "A plot inspection took place.", date=NOW - timedelta(days=40)))
    with stages.begin(
        installation.home, NOW, history=Window(start=NOW - timedelta(days=50), end=NOW)
    ) as task:
        stages.run_directly(task, in_this_process)
    assert changes(installation, pack) == (3, [("Allotments", "raised"), ("Old news", "raised")])


def test_it_compares_with_the_installed_pack_so_a_dropped_rule_shows(installation, pack):
    installation.home.rule_pack("email").write_text(PACK)
    assert changes(installation, pack) == (2, [])
    assert changes(installation) == (2, [("Allotments", "raised")])
    pack.write_text("")
    assert changes(installation, pack) == (2, [("Allotments", "lowered")])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_pack_saved_by_a_windows_editor_reads_the_same(installation, pack, encoding):
    pack.write_bytes(PACK.replace("\n", "\r\n").encode(encoding))
    assert changes(installation, pack) == (2, [("Allotments", "raised")])


@pytest.mark.parametrize(
    ("text", "status", "said"),
    [
        ("[[rule", 2, "can't be read"),
        (PACK.replace("act", "note"), 1, "more visible"),
        (None, 2, "does not exist"),
    ],
)
def test_a_faulty_pack_is_named(installation, pack, text, status, said):
    pack.unlink() if text is None else pack.write_text(text)
    result = installation.cos("rules", "backtest", pack)
    assert (result.exit_code, said in result.stderr) == (status, True)


def test_damaged_mail_is_left_out_and_reported(installation, pack):
    stored = Chain(installation.home, "source/email").head().folder / layout.ENVELOPES
    stored.write_text("{}")
    result = installation.cos("rules", "backtest", pack)
    assert (result.exit_code, "cos verify" in result.stderr) == (1, True)
