"""Homes worth backing up, and archives that cos would never write."""

import gzip
import hashlib
import io
import json
import tarfile

from tests.support.installation import NOW, Installation
from tests.support.messages import message

BILL = message("Payment unsuccessful", "Your payment of $84.20 failed. Please pay by 31 July 2026.")


def with_a_bill(installation):
    installation.deliver(BILL)
    assert installation.run()["counts"]["act"] == 1
    return installation


def another(installation, name="second"):
    return Installation(installation.home.root.parent.parent / name)


def contents(home, *passed_over):
    """Each file's bytes, but for what is disposable."""
    files = {home.relative(path): path for path in home.root.rglob("*") if path.is_file()}
    skipped = ("var/", "state/locks/", *passed_over)
    return {name: path.read_bytes() for name, path in files.items() if not name.startswith(skipped)}


def packed(path):
    with tarfile.open(path) as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


def forged(files, *, label=None, hashes=None, change=None, tail=b""):
    """An archive of (name, bytes) pairs that is sound but for what the caller plants."""
    size = sum(len(data) for _, data in files)
    declared = {"made_at": NOW.isoformat(), "version": "0", "files": len(files), "size": size}
    listed = {name.removeprefix("home/"): hashlib.sha256(data).hexdigest() for name, data in files}
    members = [
        ("backup.json", json.dumps(declared | (label or {})).encode()),
        *files,
        ("hashes.json", json.dumps(listed if hashes is None else hashes).encode()),
    ]
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, data in members:
            member = tarfile.TarInfo(name)
            member.size = len(data)
            for field, value in (change or {}).items() if name.startswith("home/") else ():
                setattr(member, field, value)
            archive.addfile(member, io.BytesIO(data))
    return gzip.compress(out.getvalue() + tail, compresslevel=6)
