import os

import pytest

from resources.artefacts import Chain, file_fault
from resources.audit import spot_check
from resources.files import file_sha256
from resources.home import Home
from rules.records.run import ArtefactRef


@pytest.mark.parametrize("length", [1, 6, 7, 18, 19, 50])
def test_the_rolling_audit_comes_round_to_every_artefact(tmp_path, length):
    home, audited, checked = Home(tmp_path), {}, set()
    missing = [
        ArtefactRef(chain="briefs", sequence=n + 1, path=f"artefacts/{n}", sha256="") for n in range(length)
    ]
    Chain(home, "briefs").links.append(*missing)
    for _ in range(2):
        checked.clear()
        for _ in range(4):
            breaches, audited = spot_check(home, audited)
            assert len(breaches) == min(length, 18)
            checked.update(breach.subject for breach in breaches)
        assert len(checked) == length


def test_a_large_file_that_changes_just_after_its_check_is_caught(tmp_path):
    home, path = Home(tmp_path), tmp_path / "envelopes.jsonl"
    path.write_bytes(bytes(5_000_000))
    digest, before = file_sha256(path), path.stat()
    assert file_fault(home, path, digest) is None
    while path.stat().st_ctime_ns == before.st_ctime_ns:
        path.write_bytes(b"x" * before.st_size)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file_fault(home, path, digest).reason == "has changed since it was written"
