"""What a child process gives up before it starts work, as far as the host allows and without root."""

import sys
from collections.abc import Callable
from contextlib import suppress

from resources.confinement import landlock, namespaces, seatbelt, seccomp
from resources.confinement.policy import Confinement

__all__ = ["Confinement", "confine"]


def confine(confinement: Confinement) -> list[str]:
    """Bind this process for good, and name the means that took hold. Call it before any thread starts.

    A means that the host lacks is passed over, since a brief matters more than its confinement.
    """
    means: list[str] = []

    def attempt(name: str, step: Callable[[], None]) -> bool:
        with suppress(Exception):
            step()
            means.append(name)
        return name in means

    system = sys.platform
    if system == "darwin":
        attempt("Seatbelt", lambda: seatbelt.restrict(confinement))
    elif system == "linux":
        if not confinement.ports and not attempt("seccomp", seccomp.refuse_sockets):
            attempt("a network namespace", namespaces.leave_network)
        hidden = confinement.hidden_now()
        carved = [path for path in hidden if landlock.can_hide(path, confinement.written)]
        # Mounts come first, since Landlock forbids them.
        if masked := [path for path in hidden if path not in carved]:
            attempt("a mount namespace", lambda: namespaces.mask(masked))
        attempt("Landlock", lambda: landlock.restrict(confinement, carved))
    return means
