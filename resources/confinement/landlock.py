"""Limits on TCP ports and on files, by Linux's Landlock.

Landlock can only grant. So a file is hidden by granting everything beside it and beside each folder above
it, and a file made later directly in one of those folders can't be opened either.
"""

import errno
import os
import stat
import struct
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from resources.confinement.libc import call, forgo_new_privileges
from resources.confinement.policy import Confinement, real_path

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = 1
_PATH_RULE, _PORT_RULE = 1, 2
_WRITE_FILE, _READ_FILE, _MOVE = 1 << 1, 1 << 2, 1 << 13
_OPEN = _WRITE_FILE | _READ_FILE
_BIND_TCP, _CONNECT_TCP = 1 << 0, 1 << 1
_FILES_FROM = 2  # version 1 forbids every move between folders, which is how an artefact is committed
_PORTS_FROM = 4


def version() -> int:
    """Zero if this kernel has no Landlock."""
    try:
        return call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


def can_hide(path: Path, written: Sequence[Path]) -> bool:
    """Whether `path` can be hidden without hiding anything that the child needs."""
    return (
        version() >= _FILES_FROM
        and not any(path.is_relative_to(real_path(folder)) for folder in written)
        and all(os.access(folder, os.R_OK | os.X_OK) for folder in path.parents)
    )


def restrict(confinement: Confinement, hidden: Sequence[Path]) -> None:
    network = _BIND_TCP | _CONNECT_TCP if version() >= _PORTS_FROM and not confinement.foreign else 0
    # Any ruleset at all keeps a foreign program from undoing a mount, or reading our other processes.
    if not (network or hidden or (confinement.foreign and version() >= _FILES_FROM)):
        raise OSError(errno.ENOSYS, "nothing that this kernel can restrict")
    # Moves are always handled, and then granted: beneath another ruleset, silence would forbid them.
    handled = struct.pack("QQ", _MOVE | (_OPEN if hidden else 0), network)
    ruleset = call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    try:
        for port in confinement.ports_with_dns() if network else ():
            call("syscall", _ADD_RULE, ruleset, _PORT_RULE, struct.pack("QQ", _CONNECT_TCP, port), 0)
        if hidden:
            _grant_all_but(ruleset, hidden, confinement.written)
        else:
            _grant(ruleset, "/", _MOVE)
        forgo_new_privileges()
        call("syscall", _RESTRICT_SELF, ruleset, 0)
    finally:
        os.close(ruleset)


def _grant_all_but(ruleset: int, hidden: Sequence[Path], written: Sequence[Path]) -> None:
    above = {folder for path in hidden for folder in path.parents}
    for folder in written:
        if real_path(folder).parent in above:
            folder.mkdir(exist_ok=True)
    # A grant belongs to the inode, so one made on a hard link or a bind mount would uncover the original.
    withheld = [path.stat() for path in (*hidden, *above)]
    for folder in above:
        if any(folder.is_relative_to(path) for path in hidden):
            continue
        with os.scandir(folder) as entries:
            for entry in entries:
                # Skipped: what has just gone, another user's mount, and the kernel's own objects.
                with suppress(OSError):
                    _grant(ruleset, entry.path, _OPEN | _MOVE, withheld)


def _grant(ruleset: int, path: str, rights: int, withheld: Sequence[os.stat_result] = ()) -> None:
    descriptor = os.open(path, os.O_PATH | os.O_NOFOLLOW)
    try:
        found = os.fstat(descriptor)
        if stat.S_ISLNK(found.st_mode) or any(os.path.samestat(found, other) for other in withheld):
            return
        allowed = rights if stat.S_ISDIR(found.st_mode) else rights & _OPEN
        call("syscall", _ADD_RULE, ruleset, _PATH_RULE, struct.pack("=Qi", allowed, descriptor), 0)
    finally:
        os.close(descriptor)
