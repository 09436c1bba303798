"""A private view of the network or of the mounts, for what seccomp and Landlock can't do on this host."""

import errno
import os
import struct
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from resources.confinement.libc import call

_NEW_MOUNTS, _NEW_USERS, _NEW_NETWORK = 0x00020000, 0x10000000, 0x40000000
_REMOUNT, _BIND, _RECURSIVE, _SLAVE = 0x20, 0x1000, 0x4000, 0x80000
_INERT = 0x0F  # read-only, and no set-uid, devices or programs
_CAPABILITIES_V3 = 0x20080522


def leave_network() -> None:
    _enter(_NEW_NETWORK, lambda: None)


def mask(paths: Sequence[Path]) -> None:
    def cover() -> None:
        _part_from_host()
        for path in paths:
            if path.is_dir():
                call("mount", b"none", bytes(path), b"tmpfs", _INERT, None)
            elif path.exists():
                call("mount", b"/dev/null", bytes(path), None, _BIND, None)
                call("mount", None, bytes(path), None, _REMOUNT | _BIND | _INERT, None)

    _enter(_NEW_MOUNTS, cover)


def mounts_offered() -> bool:
    return _rehearsed(_NEW_MOUNTS, _part_from_host)


def _part_from_host() -> None:
    """Or the host would see our mounts."""
    call("mount", None, b"/", None, _RECURSIVE | _SLAVE, None)


def _enter(namespace: int, furnish: Callable[[], None]) -> None:
    if not _rehearsed(namespace, furnish):
        raise OSError(errno.EPERM, "this host allows no such namespace")
    _unshare(namespace, furnish)


def _rehearsed(namespace: int, furnish: Callable[[], None]) -> bool:
    """In a fork, since Ubuntu lets a user in and then refuses every step, and there is no way back."""
    if (rehearsal := os.fork()) == 0:
        with suppress(BaseException):
            _unshare(namespace, furnish)
            os._exit(0)
        os._exit(1)
    return os.waitpid(rehearsal, 0)[1] == 0


def _unshare(namespace: int, furnish: Callable[[], None]) -> None:
    user, group = os.geteuid(), os.getegid()
    if user == 0:
        # In a user namespace, root would lose its way into other users' folders, where our code may lie.
        call("unshare", namespace)
        furnish()
        return
    call("unshare", _NEW_USERS | namespace)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
    Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    furnish()
    # The new namespace came with the power to undo all this.
    call("capset", struct.pack("Ii", _CAPABILITIES_V3, 0), bytes(24))
