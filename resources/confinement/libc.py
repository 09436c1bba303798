"""Calls into the C library that Python's own modules don't offer."""

import ctypes
import os
from functools import cache

_PR_SET_NO_NEW_PRIVS = 38


@cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: object) -> int:
    """Raises OSError on failure. Integers go as whole words, which variadic functions need."""
    words = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = getattr(_library(), function)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def forgo_new_privileges() -> None:
    """The kernel's price for letting an ordinary user filter itself. It also disarms a setgid mailer."""
    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
