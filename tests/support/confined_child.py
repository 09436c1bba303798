"""A child that does what stages do while confined, on a host from which some means may be taken away."""

import os
import socket
import sqlite3
import sys
import tempfile
from pathlib import Path
from zoneinfo import ZoneInfo

from cos_assets.doctor.trial import Reach, attempt
from resources.confinement import landlock, namespaces, seccomp
from resources.files import write_atomically
from resources.home import Home
from resources.processes import serve

ORDINARY_USER = 65534


class Errand(Reach):
    home: Path
    look_up: bool = False


def work(errand):
    home = Home(errand.home)
    for folder in home.written_by_stages:
        write_atomically(folder / "new" / "file", "read back")
        write_atomically(folder / "file", "read back")
    (home.var / "new").rename(home.artefacts / "moved")
    with tempfile.TemporaryFile() as file:
        file.write(b"temporary")
    database = sqlite3.connect(home.var / "index.sqlite")
    database.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA temp_store=FILE; PRAGMA temp.cache_size=1;"
        "CREATE TABLE kept(x); CREATE TEMP TABLE spilled AS SELECT zeroblob(3000000);"
    )
    database.close()
    if os.geteuid() != ORDINARY_USER:  # who may have no way into this checkout or its Python
        import colorsys  # noqa: F401

        ZoneInfo("Australia/Lord_Howe")
    if errand.look_up:
        socket.getaddrinfo("localhost", 993)
    return attempt(errand)


def _absent(*_):
    raise OSError


if __name__ == "__main__":
    lacking = os.environ["HOST_LACKS"].split()
    if "seccomp" in lacking:
        seccomp.refuse_sockets = _absent
    if "landlock" in lacking:
        landlock.version = lambda: 0
    if "namespaces" in lacking:
        namespaces._unshare = _absent
    if "root" in lacking and os.geteuid() == 0:
        import encodings.idna  # noqa: F401

        from resources.confinement import Confinement
        from resources.confinement.libc import call

        for record in (Confinement, Errand, Reach):
            record.model_rebuild(force=True)
        os.setgid(ORDINARY_USER)
        os.setuid(ORDINARY_USER)
        call("prctl", 4, 1, 0, 0, 0)  # dumpable again, as a process that began as this user is
    sys.exit(serve(Errand, work))
