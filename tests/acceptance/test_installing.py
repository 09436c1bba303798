"""The package works away from its checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    copy = tmp_path_factory.mktemp("checkout") / "personal-cos"
    shutil.copytree(CHECKOUT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "tests"))
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Everything"]):
        subprocess.run(["git", *command], cwd=copy, check=True)
    return copy


@pytest.mark.parametrize("origin", ["wheel", "git URL"])
def test_the_demo_runs_from_an_installed_copy(repository, tmp_path, origin):
    target = f"git+{repository.as_uri()}"
    if origin == "wheel":
        build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, repository]
        subprocess.run(build, check=True, capture_output=True)
        target = next(tmp_path.glob("*.whl"))
    # The dependencies are borrowed, as a plain path: that leaves out the link to this checkout.
    venv.create(tmp_path / "venv")
    python = tmp_path / "venv" / "bin" / "python"
    (next((tmp_path / "venv").glob("lib/*/site-packages")) / "borrowed.pth").write_text(
        sysconfig.get_path("purelib")
    )
    install = [
        "install",
        "--quiet",
        "--no-deps",
        "--no-build-isolation",
        "--no-index",
        "--ignore-installed",
        target,
    ]
    subprocess.run([python, "-m", "pip", *install], check=True, capture_output=True)

    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "COS_HOME": str(tmp_path / "mine")}
    where = subprocess.check_output(
        [python, "-c", "import rules; print(rules.__file__)"], cwd=tmp_path, env=environment, text=True
    )
    demo = subprocess.run(
        [python.with_name("cos"), "demo"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )

    assert where.startswith(str(tmp_path))
    assert (demo.returncode, demo.stderr) == (0, "")
    assert "payment failed, 84.20 AUD" in demo.stdout and "WARNINGS" not in demo.stdout
    assert not (tmp_path / "mine").exists()
