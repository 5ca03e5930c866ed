"""Opens a shell in a kept local sandbox. It is run as a script, with the file that `keep` wrote."""

import ctypes
import fcntl
import json
import os
import pty
import sys
from pathlib import Path
from typing import Any

_NS_GET_USERNS = 0xB701
_PR_SET_NO_NEW_PRIVS = 38


def _join(shell: dict[str, Any]) -> None:
    libc = ctypes.CDLL(None, use_errno=True)
    theirs, ours = Path(f"/proc/{shell['pid']}/ns"), Path("/proc/self/ns")
    kinds = [
        kind
        for kind in ("mnt", "pid", "ipc", "uts", "net", "user")
        if (theirs / kind).readlink() != (ours / kind).readlink()
    ]
    spaces = [os.open(theirs / kind, os.O_RDONLY) for kind in kinds]
    # bwrap may nest two user namespaces, and only the outer one may join the other kinds.
    outer = fcntl.ioctl(spaces[0], _NS_GET_USERNS)
    if os.fstat(outer).st_ino == os.fstat(spaces[-1]).st_ino:
        spaces.pop()
    if uid := shell["stand_in"]:
        os.setgroups([])
        os.setgid(uid)
        os.setuid(uid)
    for space in (outer, *spaces):
        if libc.setns(space, 0):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    libc.prctl(_PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))


def main(file: str, *own_terminal: str) -> int:
    if os.isatty(0) and not own_terminal:
        # The agent's .bashrc runs in this shell, so it must not get the user's terminal.
        return os.waitstatus_to_exitcode(pty.spawn([sys.executable, "-I", __file__, file, "own-terminal"]))
    try:
        shell = json.loads(Path(file).read_text(encoding="utf-8"))
        if Path(f"/proc/{shell['pid']}/stat").read_text().rpartition(")")[2].split()[19] != shell["started"]:
            raise ProcessLookupError("it has ended")
        _join(shell)
    except OSError as error:
        print(f"The sandbox cannot be entered: {error}. Run the trial again with --rb-keep.", file=sys.stderr)
        return 1
    # From here on the files are the sandbox's: import nothing.
    if child := os.fork():
        os._exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    if not own_terminal:
        os.setsid()
    os.chdir(shell["workdir"] if os.access(shell["workdir"], os.X_OK) else "/")
    return os.execve("/bin/bash", ["bash"], {**shell["env"], "TERM": os.environ.get("TERM", "dumb")})


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
