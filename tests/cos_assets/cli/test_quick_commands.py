"""Time is measured in tests/benchmarks/ratios. What costs the time is pinned here."""

import os
import signal
import subprocess
import sys

import pytest

from cos_assets import glossary
from cos_assets.children import afterwards
from cos_assets.children.publisher import publish_brief
from cos_assets.glossary import Glossary
from resources.config import load_config
from resources.search.feeds import Feeds
from tests.support.installation import Installation, in_this_process
from tests.support.messages import message

PROGRAM = """
import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from cos_assets.cli import main
main()
"""
NEVER = {"dagster", "pandas", "duckdb", "tomlkit", "filelock", "cos_assets.domains", "rules.email.judge"}
NOT_FOR_AN_ITEM = {"importlib.metadata", "tempfile", "resources.artefacts", "rules.records.publication"}
BILL = message("Payment failed", text="Your payment of $84.20 failed.")


def run_and_prepare(installation):
    def launch(worker, task):
        if worker.name != "publisher":
            return in_this_process(worker, task)
        publish_brief(task, lambda *given: afterwards.prepare_answers(*given, seconds=600))
        return None

    return installation.run(launch=launch)


@pytest.fixture(scope="module")
def briefed(tmp_path_factory):
    """A home whose operator has searched before, and has just been given a brief with a new item."""
    installation = Installation(tmp_path_factory.mktemp("quick"))
    installation.cos("search", "anything")
    installation.deliver(BILL)
    return installation, run_and_prepare(installation)["items"][0]["id"]


@pytest.mark.parametrize(
    ("command", "answer", "nor"),
    [
        ("--help", "Commands:", {"pydantic"}),
        ("search payment", "84.20", {"pydantic"}),
        ("inbox", "", {"resources.artefacts"}),
        ("why {item}", "payment", NOT_FOR_AN_ITEM),
        ("done {item}", "The next brief", NOT_FOR_AN_ITEM),
    ],
)
def test_a_quick_command_imports_nothing_slow(briefed, command, answer, nor):
    installation, item = briefed
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, *command.format(item=item).split()],
        env={**os.environ, "COS_HOME": str(installation.home.root)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert answer in done.stdout
    assert set(done.stderr.split()) & (NEVER | nor) == set()


def test_a_remembered_purpose_is_dropped_when_the_operator_edits_their_rules(installation, monkeypatch):
    def describe():
        return Glossary(installation.home, load_config(installation.home).settings).describe("email", "mine")

    monkeypatch.setattr(glossary.Glossary, "_ask_the_rules", lambda *_: "first")
    assert describe() == "first"
    monkeypatch.setattr(glossary.Glossary, "_ask_the_rules", lambda *_: "second")
    assert describe() == "first"
    installation.home.rule_pack("email").parent.mkdir(exist_ok=True)
    installation.home.rule_pack("email").write_text("# edited")
    assert describe() == "second"


@pytest.mark.parametrize("damage", [b"", b"[]", b"\xff", b'{"another": 1}'])
def test_a_damaged_glossary_changes_no_answer(briefed, damage):
    installation, item = briefed
    whole = installation.cos("why", item).stdout
    installation.home.glossary.write_bytes(damage)
    assert installation.cos("why", item).stdout == whole
    assert "earlier version" not in whole


def test_indexing_that_runs_out_of_time_costs_neither_the_brief_nor_a_hit(installation, monkeypatch):
    installation.cos("search", "anything")
    installation.deliver(BILL)
    with monkeypatch.context() as slow:
        slow.setattr(Feeds, "_take_record", lambda *_: signal.raise_signal(signal.SIGALRM))
        assert run_and_prepare(installation)["counts"]["act"] == 1
    assert "email: " in installation.cos("search", "payment").stdout


def test_the_stand_in_for_pydantics_plugin_loader_gives_way_when_more_is_wanted_of_it():
    program = (
        "from cos_assets.cli import _start_lightly; _start_lightly()\n"
        "from pydantic.plugin._loader import get_plugins, PYDANTIC_ENTRY_POINT_GROUP as group\n"
        "print(group, list(get_plugins()))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout == "pydantic []\n"
