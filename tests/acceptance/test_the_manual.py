"""What the README and docs/ tell a reader to type can be typed."""

import re
from functools import cache
from pathlib import Path

import pytest

from cos_assets.cli.demo import furnish_week
from cos_assets.personal_model.building import build_model
from resources.home import Home
from rules.records.settings import Settings
from tests.support.installation import NOW
from tests.support.manual import PAGES, PLACEHOLDER, ROOT, faults_of, flags_of, resolve, shown_in

# These change nothing that a user keeps, and need no server, no file and no id from an earlier command.
_READERS = {
    *("brief", "notes", "items", "upcoming", "questions", "search", "sql", "digest", "verify", "features"),
    *("money", "life", "health", "cleanup", "inbox", "inbox count", "inbox list", "proposals"),
    *("proposals list", "config show", "source list", "contact list", "decision list", "task list"),
    *("watch list", "voice list", "memory list", "memory audit", "profile show", "model show"),
    *("model status", "model export", "model who", "model last", "activity status", "activity sessions"),
    "activity left-off",
}
_EXAMPLE_ID = re.compile(r"(?=.*\d)(?=.*[a-z])[a-z\d]+")


@cache
def _shown():
    return [(page.name, each) for page in PAGES for each in shown_in(page.read_text("utf-8"))]


def _runs_as_it_stands(shown):
    _, name, rest = resolve(shown.words)
    needs_more = any(word == "<" or PLACEHOLDER.match(word) or _EXAMPLE_ID.fullmatch(word) for word in rest)
    return shown.in_block and name in _READERS and not needs_more


def _page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def test_every_command_shown_is_real_and_so_are_its_flags_and_settings():
    assert len(_shown()) > 300
    assert [f"{page}: {each}: {fault}" for page, each in _shown() for fault in faults_of(each.words)] == []


@pytest.mark.parametrize(
    ("markdown", "fault"),
    [
        ("Run `cos itmes`.", "no command itmes"),
        ("| a |\n|---|\n| `cos profile show\\|erase` |", "no command erase"),
        ("`cos activity pause [--hours N]`", "no flag --hours"),
        ("```\n$ cos items \\\n    --every  # all of them\n```", "no flag --every"),
        ('```\ncurl -H "Bearer $(cos phone token --to drop)" -d x\n```', "no flag --to"),
        ("```\ncos run && cos config set horizons.soon 3\n```", "no setting horizons.soon"),
        ("`cos config unset phone`", "no setting phone"),
    ],
)
def test_a_planted_mistake_is_found(markdown, fault):
    assert [found for each in shown_in(markdown) for found in faults_of(each.words)] == [fault]


def test_the_examples_that_only_read_run_on_the_demo(installation, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # one of them writes a file
    assert {resolve(name.split())[1] for name in _READERS} == _READERS
    installation.home = Home(tmp_path / "demo")
    furnish_week(installation.home, NOW)
    installation.run()
    build_model(installation.home, NOW)

    examples = sorted({each.words for _, each in _shown() if _runs_as_it_stands(each)})
    failed = {}
    for words in examples:
        at = ("--at", NOW.isoformat()) if "--at" in flags_of(resolve(words)[0]) else ()
        if (result := installation.cos(*words, *at)).exit_code:
            failed[" ".join(words)] = result.stderr or result.stdout
    assert len(examples) > 30 and failed == {}


def test_every_module_to_run_exists():
    text = "\n".join(page.read_text("utf-8") for page in PAGES)
    modules = set(re.findall(r"python\s+-m\s+((?:tests|fixtures)(?:\.[a-z_]+)+)", text))
    files = {path.relative_to(ROOT) for top in ("tests", "fixtures") for path in (ROOT / top).rglob("*.py")}
    runnable = {".".join(path.with_suffix("").parts).removesuffix(".__main__") for path in files}
    assert modules and modules - runnable - {"tests.benchmarks"} == set()  # as in tests.benchmarks.NAME


def test_every_section_of_the_settings_is_described():
    page = _page("configuration.md")
    assert [name for name in Settings.model_fields if not re.search(rf"`{name}[`.]", page)] == []


def test_every_fixed_path_of_the_data_home_is_described():
    home, page = Home(Path("/home")), _page("formats.md")
    values = [getattr(home, name) for name, each in vars(Home).items() if isinstance(each, property)]
    paths = [home.relative(value) for value in values if isinstance(value, Path)]
    within_dagster = f"{home.relative(home.dagster)}/"
    assert [path for path in paths if f"`{path}" not in page and not path.startswith(within_dagster)] == []
