"""What a child process gives up before it starts work, as far as the host allows and without root."""

import sys
from collections.abc import Callable
from functools import partial

from resources.confinement import landlock, namespaces, seatbelt, seccomp
from resources.confinement.policy import Confinement

__all__ = ["Confinement", "confine"]


def confine(confinement: Confinement) -> None:
    """Bind this process for good. Call it before any thread starts, since it binds only the calling one."""
    if means := {"linux": _on_linux, "darwin": seatbelt.restrict}.get(sys.platform):
        _attempt(partial(means, confinement))


def _on_linux(confinement: Confinement) -> None:
    if not (confinement.ports or confinement.foreign) and not _attempt(seccomp.refuse_sockets):
        _attempt(namespaces.leave_network)
    hidden = confinement.hidden_now()
    carved = [path for path in hidden if landlock.can_hide(path, confinement.written)]
    if confinement.foreign and hidden and namespaces.mounts_offered():
        carved = []  # Landlock would also forbid new files in every folder above a hidden one
    # Mounts come first, since Landlock forbids them.
    if masked := [path for path in hidden if path not in carved]:
        _attempt(partial(namespaces.mask, masked))
    landlock.restrict(confinement, carved)


def _attempt(step: Callable[[], None]) -> bool:
    """A brief matters more than its confinement. `cos doctor` measures what took hold."""
    try:
        step()
    except Exception:
        return False
    return True
