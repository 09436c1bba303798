import re
import subprocess
import sys

from tests.support.cli_reference import PAGE, every_help, reference


def test_every_command_has_an_example():
    assert [
        path for path, text in every_help() if not re.search(r"Examples?:\n.*\bcos ", text, re.DOTALL)
    ] == []


def test_the_reference_is_current():
    assert PAGE.read_text() == reference(), "run: python -m tests.support.cli_reference"


def test_help_loads_nothing_slow():
    program = (
        "import sys; from tests.support.cli_reference import reference; reference(); "
        "print(sorted({'dagster', 'pandas', 'duckdb'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True, cwd=PAGE.parents[1]) == "[]\n"


def test_the_docs_link_only_to_what_exists():
    pages = [PAGE.parents[1] / "README.md", *PAGE.parent.glob("*.md")]
    links = [
        (page, link) for page in pages for link in re.findall(r"\]\((?!\w+:|#)([^)#]+)", page.read_text())
    ]
    assert links and [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
