"""Naming this process so that a later run can tell whether it still lives."""

import os
import socket
import subprocess
from functools import cache
from pathlib import Path

from pytest_regretbench.text import digest


def started_at(pid: int) -> str | None:
    """What tells a process from a later one with its number. None if it has ended."""
    if not Path("/proc/self/stat").exists():
        env = {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}
        listed = subprocess.run(
            ["ps", "-o", "lstart=", "-p", str(pid)], capture_output=True, env=env, check=False
        )
        return digest(listed.stdout.split()) if listed.stdout.strip() else None
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return None
    return None if fields[0] in b"ZX" else fields[19].decode()


@cache
def _place() -> str:
    """Those with the same place see the same processes."""
    try:
        system = (
            Path("/proc/sys/kernel/random/boot_id").read_text(),
            str(Path("/proc/self/ns/pid").readlink()),
        )
    except OSError:
        system = "", ""
    return digest(socket.gethostname(), system, os.geteuid())


@cache
def _name(pid: int) -> str:
    return f"{_place()}:{pid}:{started_at(pid)}"


def this_process() -> str:
    return _name(os.getpid())


def is_alive(owner: str) -> bool | None:
    """None if that cannot be seen from here: another host, process namespace, boot or user."""
    place, _, rest = owner.partition(":")
    pid, _, started = rest.partition(":")
    if place != _place() or not pid.isdigit():
        return None
    return started_at(int(pid)) == started
