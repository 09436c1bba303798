"""No network at all, by a filter on system calls. Local sockets go too, since a daemon could relay."""

import ctypes
import errno
import os
import struct
import sys

from resources.confinement.libc import call, forgo_new_privileges

# Machine, then its AUDIT_ARCH value and its number for socket().
_MACHINES = {"x86_64": (0xC000003E, 41), "aarch64": (0xC00000B7, 198), "riscv64": (0xC00000F3, 198)}
_IO_URING_SETUP = 425  # a ring can open sockets without calling socket()
_X32_CALLS = 0x40000000

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER_OFFSET, _ARCH_OFFSET = 0, 4
_ALLOW, _REFUSE = 0x7FFF0000, 0x00050000 | errno.EACCES
_PR_SET_SECCOMP, _MODE_FILTER = 22, 2


def refuse_sockets() -> None:
    # A 32-bit Python on a 64-bit kernel, as on many a Raspberry Pi, would have every call refused.
    if os.uname().machine not in _MACHINES or sys.maxsize < 2**32:
        raise OSError(errno.ENOSYS, "no filter for this processor")
    arch, socket_call = _MACHINES[os.uname().machine]
    # Operation, steps to skip if true, steps to skip if false, operand.
    steps = [
        (_LOAD, 0, 0, _ARCH_OFFSET),
        (_IF_EQUAL, 0, 5, arch),
        (_LOAD, 0, 0, _NUMBER_OFFSET),
        (_IF_AT_LEAST, 3, 0, _X32_CALLS),
        (_IF_EQUAL, 2, 0, socket_call),
        (_IF_EQUAL, 1, 0, _IO_URING_SETUP),
        (_RETURN, 0, 0, _ALLOW),
        (_RETURN, 0, 0, _REFUSE),
    ]
    program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    forgo_new_privileges()
    call(
        "prctl", _PR_SET_SECCOMP, _MODE_FILTER, struct.pack("HP", len(steps), ctypes.addressof(program)), 0, 0
    )
