"""Which command a process came from, and ending processes for certain.

Each command gets its own hard limit on file locks. Linux has long ignored that limit, but every descendant
inherits it, through setsid and a double fork too. Later commands get lower values, and a hard limit cannot be
raised, so no process can pass for an earlier command's.
"""

from __future__ import annotations

import os
import resource

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .loop import Job

RLIMIT_LOCKS = 10
_SIGKILL, _SIGSTOP = 9, 19
_last_tag = resource.getrlimit(RLIMIT_LOCKS)[1] % (1 << 31)
_marked: set[tuple[int, int]] = set()
_marked_tags: set[int] = set()


def new_tag() -> int:
    global _last_tag
    _last_tag -= 1
    return _last_tag


def _read(path: str) -> bytes:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.read(descriptor, 4096)
    finally:
        os.close(descriptor)


class Running:
    def __init__(self, pid: int) -> None:
        fields = _read(f"/proc/{pid}/stat").rpartition(b")")[2].split()
        self.pid, self.parent, self.session = pid, int(fields[1]), int(fields[3])
        self.identity = (pid, int(fields[19]))
        # A process whose first thread has ended shows as a zombie while the others run on.
        self.dead = fields[0] in b"ZX" and int(fields[17]) <= 1
        limit = _read(f"/proc/{pid}/limits").partition(b"Max file locks")[2].split()[1]
        self.tag = int(limit) if limit.isdigit() else -1


def running() -> list[Running]:
    found = []
    for name in os.listdir("/proc"):
        if name.isdigit() and name != "1":
            try:
                found.append(Running(int(name)))
            except (OSError, IndexError):
                pass
    return [process for process in found if not process.dead]


def is_running(arguments: list[str]) -> bool:
    wanted = os.fsencode("\0".join(arguments) + "\0")
    for process in running():
        try:
            if _read(f"/proc/{process.pid}/cmdline") == wanted:
                return True
        except OSError:
            pass
    return False


def _family(processes: list[Running], founder: Callable[[Running], bool]) -> set[int]:
    children: dict[int, list[int]] = {}
    for process in processes:
        children.setdefault(process.parent, []).append(process.pid)
    family: set[int] = set()
    queue = [process.pid for process in processes if founder(process)]
    while queue:
        family.add(pid := queue.pop())
        queue += children.pop(pid, [])
    return family


def _signal(pids: set[int], number: int) -> None:
    for pid in pids:
        try:
            os.kill(pid, number)
        except OSError:
            pass


def _kill(choose: Callable[[], set[int]]) -> Job:
    while chosen := choose():
        # Freeze them all first: each one killed would make room for a fork bomb's next.
        frozen: set[int] = set()
        for _ in range(20):
            _signal(chosen, _SIGSTOP)
            frozen |= chosen
            if (chosen := choose()) <= frozen:
                break
        _signal(frozen | chosen, _SIGKILL)
        yield 0.002


def kill_command(pid: int, tag: int) -> Job:
    # Just after the fork it has neither its tag nor its session.
    return _kill(lambda: _family(running(), lambda one: one.tag == tag or pid in (one.session, one.pid)))


def mark() -> None:
    for process in running():
        _marked.add(process.identity)
        _marked_tags.add(process.tag)
    _marked_tags.discard(-1)


def _unmarked() -> set[int]:
    processes = running()
    spared = _family(processes, lambda process: process.identity in _marked or process.tag in _marked_tags)
    return {process.pid for process in processes} - spared


def kill_unmarked() -> Job:
    return _kill(_unmarked)
