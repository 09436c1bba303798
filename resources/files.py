"""Writing so that a crash leaves the old file or the new one, and never a mixture."""

import hashlib
import os
from pathlib import Path

from rules.errors import CosError

BUFFER_BYTES = 2**18  # for a file of many records, which the default would move a few at a time


def make_private() -> None:
    """Call at the start of each process: what it creates is then the operator's alone."""
    os.umask(0o077)


def typed_path(text: str) -> Path:
    """A path from the config, with its ~ expanded. Path.expanduser would raise for an unknown user."""
    return Path(os.path.expanduser(text))  # noqa: PTH111


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def sync(path: Path) -> None:
    """Flush a file, or a folder's list of names, to the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_atomically(path: Path, content: bytes | str) -> str:
    """Replace `path` once the new content has been read back intact. Returns its hash."""
    import tempfile  # with all that it imports, too slow for the commands that replace nothing

    data = content.encode() if isinstance(content, str) else content
    digest = hashlib.sha256(data).hexdigest()
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".part")
    staged = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
        sync(staged)
        if file_sha256(staged) != digest:
            raise CosError(f"{path} did not read back as it was written. Check the disk.", "write_failed")
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)
    sync(path.parent)
    return digest


def clear_unfinished(folder: Path, pattern: str = "*") -> None:
    """Deletes what killed writes left in or below `folder`. Call with the lock that those writers hold."""
    for staged in folder.rglob(f".{pattern}.*.part"):
        staged.unlink(missing_ok=True)
