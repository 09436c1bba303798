"""The read endpoint's only way to a file."""

import os
import stat
from contextlib import ExitStack

from resources.home import Home
from rules.records.inbox import Unread
from rules.records.publication import Publication

# Without O_NONBLOCK, opening a named pipe would wait for ever.
_FLAGS = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK


def exported_file(home: Home, path: str) -> bytes | None:
    """A regular file under export/. Each step opens from the last, and none follows a link."""
    names = path.split("/")
    if any(not name or name.startswith(".") for name in names):
        return None
    try:
        with ExitStack() as opened:
            descriptor = os.open(home.export, os.O_RDONLY | os.O_DIRECTORY)
            opened.callback(os.close, descriptor)
            for name in names:
                descriptor = os.open(name, _FLAGS, dir_fd=descriptor)
                opened.callback(os.close, descriptor)
            if not stat.S_ISREG(os.fstat(descriptor).st_mode):
                return None
            with os.fdopen(descriptor, "rb", closefd=False) as file:
                return file.read()
    except (OSError, ValueError):
        return None


def exported_unread(home: Home) -> Unread:
    """Raises ValidationError if the file is damaged."""
    data = exported_file(home, home.exported_inbox.name)
    return Unread() if data is None else Unread.model_validate_json(data)


def latest_publication(home: Home) -> Publication | None:
    """None before the first brief. Raises ValidationError if the file is damaged."""
    data = exported_file(home, home.latest().name)
    return None if data is None else Publication.model_validate_json(data)
