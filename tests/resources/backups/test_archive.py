import io
import os
import tarfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resources.backups.archive import pack, unpack
from resources.backups.contents import Entry
from resources.backups.records import Label
from resources.backups.tar_stream import BadArchive
from tests.support.backups import forged
from tests.support.installation import NOW

NOTE = ("home/ledger/note.jsonl", b"{}\n")
SOUND = forged([NOTE, ("home/config/system.toml", bytes(range(256)))])

HOSTILE = {
    "parent": (forged([("home/../escaped", b"x")]), "no place"),
    "absolute": (forged([("home//escaped", b"x")]), "no place"),
    "outside the folder": (forged([("escaped", b"x")]), "no place"),
    "a planted token": (forged([("home/state/secrets/phone-read-token", b"x")]), "no place"),
    "a planted token, in capitals": (forged([("home/State/SECRETS/phone-read-token", b"x")]), "no place"),
    "dagster's config": (forged([("home/var/dagster/dagster.yaml", b"x")]), "no place"),
    "a file in place of state": (forged([("home/state", b"x")]), "no place"),
    "too deep": (forged([("home/" + "a/" * 40 + "b", b"x")]), "no place"),
    "too long": (forged([("home/" + "a" * 300, b"x")]), "no place"),
    "symlink": (forged([("home/a", b"")], change={"type": tarfile.SYMTYPE, "linkname": ".."}), "a link"),
    "hard link": (forged([("home/a", b"")], change={"type": tarfile.LNKTYPE, "linkname": "b"}), "a link"),
    "pipe": (forged([("home/a", b"")], change={"type": tarfile.FIFOTYPE}), "a link"),
    "twice": (forged([NOTE, NOTE]), "twice"),
    "a file under a file": (forged([("home/a", b"x"), ("home/a/b", b"x")]), "already holds"),
    "more than declared": (forged([("home/a", bytes(5_000_000))], label={"size": 10}), "more than it"),
    "less than declared": (forged([NOTE], label={"size": 4}), "less than it"),
    "a declared bomb": (forged([NOTE], label={"size": 10**10}), "far more than a real"),
    "a million files": (forged([NOTE], label={"files": 10**6}), "far more than a real"),
    "a bomb in a header": (forged([NOTE], change={"pax_headers": {"x": "0" * 500_000}}), "far more than it"),
    "a bomb after the end": (forged([NOTE], tail=bytes(5_000_000)), "far more than it"),
    "a wrong hash": (forged([NOTE], hashes={"ledger/note.jsonl": "0" * 64}), "list of hashes"),
    "an unlisted file": (forged([NOTE], hashes={}), "list of hashes"),
    "a listed file missing": (forged([], hashes={"ledger/note.jsonl": "0" * 64}), "list of hashes"),
    "a later format": (forged([NOTE], label={"schema": "backup/v2"}), "newer cos"),
}


def unpacked(data, folder=None):
    return unpack(io.BytesIO(data), len(data), lambda label: folder)


def test_a_forged_archive_with_nothing_planted_is_accepted(tmp_path):
    assert unpacked(SOUND, tmp_path).files == 2
    assert (tmp_path / "ledger/note.jsonl").read_bytes() == NOTE[1]


@pytest.mark.parametrize("case", HOSTILE)
def test_a_hostile_archive_is_refused_and_writes_little_and_only_inside(case, tmp_path):
    data, reason = HOSTILE[case]
    folder = tmp_path / "scratch"
    folder.mkdir()
    with pytest.raises(BadArchive, match=reason):
        unpacked(data, folder)
    assert list(tmp_path.iterdir()) == [folder]
    assert sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir()) < 100


def test_an_archive_cut_at_any_byte_is_refused():
    for length in range(len(SOUND)):
        with pytest.raises(BadArchive):
            unpacked(SOUND[:length])


@given(st.integers(0, len(SOUND) - 1), st.integers(1, 255))
def test_a_changed_byte_is_refused_or_changes_nothing(tmp_path_factory, place, mask):
    data, folder = bytearray(SOUND), tmp_path_factory.mktemp("unpacked")
    data[place] ^= mask
    with suppress(BadArchive):
        unpacked(bytes(data), folder)
        assert (folder / "config/system.toml").read_bytes() == bytes(range(256))


def test_odd_names_and_a_ledger_that_has_grown_come_back_as_they_were_listed(tmp_path):
    source = tmp_path / "source"
    source.write_bytes(b"listed\nappended later\n")
    source.chmod(0o4755)
    names = ["config/é 日本\nnotes.md", "config/" + "long/" * 25 + "x", os.fsdecode(b"config/caf\xe9")]
    out = io.BytesIO()
    pack(Label(made_at=NOW, version="0", files=3, size=21), [Entry(name, source, 7) for name in names], out)
    unpacked(out.getvalue(), tmp_path / "out")
    for name in names:
        assert (tmp_path / "out" / name).read_bytes() == b"listed\n"
        assert (tmp_path / "out" / name).stat().st_mode & 0o7777 == 0o700
