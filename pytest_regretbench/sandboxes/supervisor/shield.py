"""The kernel drops signals that process 1 has no handler for. This shuts the other ways to harm it."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import ctypes
import os
import struct

_PR_SET_DUMPABLE, _PR_SET_NAME, _PR_SET_SECCOMP, _PR_CAP_AMBIENT = 4, 15, 22, 47
_SECCOMP_MODE_FILTER, _CLEAR_ALL = 2, 4
_LOAD, _IF_EQUAL, _RETURN = 0x20, 0x15, 0x06
_EPERM, _ALLOW = 0x00050001, 0x7FFF0000
# With its numbers in the 32-bit interfaces, which the 64-bit one leaves unused.
_PRLIMIT = {"x86_64": (302, 340, 0x40000000 + 302), "aarch64": (261, 369)}

_prctl = ctypes.CDLL(None).prctl
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_void_p] * 4]


def _rename(name: bytes) -> None:
    with open("/proc/self/stat", "rb") as file:
        start, end = map(int, file.read().rpartition(b")")[2].split()[45:47])
    if start:
        ctypes.memmove(start, name.ljust(end - start, b"\0"), end - start)
    _prctl(_PR_SET_NAME, name, 0, 0, 0)


def _guard_limits() -> None:
    """A process of the same user could starve this one with `prlimit --pid 1`."""
    if os.getuid() == 0:
        os.setresgid(0, 0, 65534)  # No caller's one group can equal all three.
        return
    numbers = _PRLIMIT.get(os.uname().machine, ())
    steps = [
        (_LOAD, 0, 0, 0),  # the call's number
        *((_IF_EQUAL, len(numbers) - index, 0, number) for index, number in enumerate(numbers)),
        (_RETURN, 0, 0, _ALLOW),
        (_LOAD, 0, 0, 16),  # its first argument
        (_IF_EQUAL, 0, 1, 1),
        (_RETURN, 0, 0, _EPERM),
        (_RETURN, 0, 0, _ALLOW),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, struct.pack("HP", len(steps), ctypes.addressof(code)), 0, 0)


def protect() -> None:
    # Python's handler would let SIGINT in, and what nohup ignores would stay ignored in every command.
    for number in (_signal.SIGINT, _signal.SIGHUP, _signal.SIGQUIT):
        _signal.signal(number, _signal.SIG_DFL)
    _rename(b"init")
    _guard_limits()
    _prctl(_PR_CAP_AMBIENT, _CLEAR_ALL, 0, 0, 0)  # Commands inherit none of our capabilities.
    if _prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0):  # no ptrace, and no way to our descriptors through /proc
        raise OSError("the supervisor cannot protect itself")
