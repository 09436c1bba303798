"""The macOS sandbox. It is entered from within, so a profile that is refused leaves the child running."""

import ctypes
import json

from resources.confinement.libc import call
from resources.confinement.policy import Confinement


def profile(confinement: Confinement) -> str:
    """The last rule that matches wins."""
    rules = ["(version 1)", "(allow default)"]
    if confinement.ports:
        rules.append('(deny network-outbound (remote tcp "*:*"))')
        rules += [
            f'(allow network-outbound (remote tcp "*:{port}"))' for port in confinement.ports_with_dns()
        ]
    elif not confinement.foreign:
        rules.append("(deny network*)")
    for path in confinement.hidden_now():
        rules.append(
            f"(deny file-read-data file-write* (subpath {json.dumps(str(path), ensure_ascii=False)}))"
        )
    return "\n".join(rules)


def restrict(confinement: Confinement) -> None:
    complaint = ctypes.c_char_p()
    call("sandbox_init", profile(confinement).encode(), 0, ctypes.byref(complaint))
