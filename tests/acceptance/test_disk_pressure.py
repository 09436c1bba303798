"""Disk pressure gives a warning, and deletes nothing."""

import json
import shutil
import subprocess
from contextlib import suppress
from datetime import timedelta

import pytest

from resources.files import write_atomically
from rules.errors import CosError
from tests.support.backups import with_a_bill
from tests.support.installation import NOW, Installation
from tests.support.messages import message

HOUR = timedelta(hours=1)


@pytest.fixture
def small_disk(tmp_path):
    """An installation whose home is a real file system of 12 MB."""
    root = tmp_path / "home"
    root.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=12m", "tmpfs", root], capture_output=True
    ).returncode:
        pytest.skip("This user may not mount a tmpfs.")
    try:
        installation = Installation(tmp_path)
        installation.configure(disk__low_mb=3)
        yield installation
    finally:
        subprocess.run(["umount", "--lazy", root], check=True)


def fill(installation):
    filler = installation.home.root / "filler"
    with suppress(OSError), filler.open("ab", buffering=0) as file:
        while file.write(bytes(4096)):
            pass
    return filler


def names(installation):
    return {path for path in installation.home.root.rglob("*") if path.is_file() and path.suffix != ".lock"}


def test_low_space_warns_and_deletes_nothing(installation):
    with_a_bill(installation)
    assert "disk_low" not in installation.warning_codes()
    write_atomically(installation.home.set_aside / "old" / "file", "could be spared")
    installation.configure(disk__low_mb=10**9)
    before = names(installation)
    assert installation.run(NOW + HOUR)["counts"]["act"] == 1
    assert "disk_low" in installation.warning_codes()
    assert "cos cleanup" in installation.brief()
    assert "set-aside/old" in installation.cos("cleanup").stdout
    assert before <= names(installation)


def test_a_full_disk_still_gives_briefs_and_recovers_alone(small_disk):
    with_a_bill(small_disk)
    write_atomically(small_disk.home.dagster / "history" / "runs.db", "stands for Dagster's storage")
    before, reserve = names(small_disk), small_disk.home.reserve.stat().st_size
    small_disk.deliver(message("Overdue", "Your invoice of $19.00 is overdue.", sender="ar@water.example"))
    # Whatever filled the disk goes on to take each byte that is freed.
    for hour, run in ((1, small_disk.run_graph), (2, small_disk.run), (3, small_disk.run)):
        filler = fill(small_disk)
        publication = run(NOW + hour * HOUR)
        assert (publication["sequence"], publication["counts"]["act"]) == (hour + 1, 2)
        assert "disk_full" in small_disk.warning_codes()
    assert before <= names(small_disk)

    filler.unlink()
    assert small_disk.run(NOW + 4 * HOUR)["warnings"] == []
    assert small_disk.home.reserve.stat().st_size == reserve
    assert small_disk.cos("verify").exit_code == 0


def test_without_the_reserve_a_full_disk_stops_the_brief_and_loses_nothing(small_disk):
    small_disk.configure(disk__reserve_mb=0)
    last = with_a_bill(small_disk).latest()
    small_disk.deliver(message("Overdue", "Your invoice of $19.00 is overdue.", sender="ar@water.example"))
    shutil.rmtree(small_disk.home.index("any").parent)  # an index that can't be written goes, and frees room
    filler = fill(small_disk)
    with pytest.raises(CosError, match="No brief could be published"):
        small_disk.run(NOW + HOUR)
    assert small_disk.latest() == last
    filler.unlink()
    assert small_disk.run(NOW + 2 * HOUR)["counts"]["act"] == 2


def test_a_full_disk_can_still_be_backed_up_and_cleaned_up(small_disk, tmp_path):
    write_atomically(with_a_bill(small_disk).home.set_aside / "old" / "file", "could be spared")
    fill(small_disk)
    assert small_disk.cos("backup", "export", tmp_path / "cos.tar.gz").exit_code == 0
    fill(small_disk)
    (proposal,) = json.loads(small_disk.cos("cleanup", "--json").stdout)["proposals"]
    assert small_disk.cos("cleanup", "remove", proposal["id"]).exit_code == 0


def test_a_backup_that_does_not_fit_leaves_no_file(small_disk, installation):
    with_a_bill(installation)
    fill(small_disk)
    before = names(small_disk)
    result = installation.cos("backup", "export", small_disk.home.root / "cos.tar.gz")
    assert (result.exit_code, names(small_disk)) == (1, before)
    assert "No space left" in result.stderr
