"""One thread runs every job as a generator, so that a full process table cannot stop the supervisor."""

from __future__ import annotations

import os
import select
import time

from . import wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator

    # A job yields what it waits for: (descriptor, poll event), a condition, or a pause in seconds.
    Wait = tuple[int, int] | Callable[[], object] | float
    Job = Generator[Wait, None, None]

READ, WRITE = select.POLLIN, select.POLLOUT
channels: dict[int, Channel] = {}
_waiting: dict[Job, Wait] = {}


class Channel:
    def __init__(self, number: int) -> None:
        self.number = number
        self.credit = wire.WINDOW
        self.inbox: list[bytes] = []
        self.ended = self.cancelled = False
        channels[number] = self

    def send(self, kind: int, payload: bytes = b"") -> None:
        frame = memoryview(wire.HEADER.pack(self.number, kind, len(payload)) + payload)
        try:
            while frame:
                frame = frame[os.write(1, frame) :]
        except BrokenPipeError:
            pass  # The host has gone; the end of the input decides what follows.

    def stream(self, kind: int, payload: bytes) -> Job:
        """Send once the host has room for it."""
        yield lambda: self.credit > 0 or self.cancelled
        if not self.cancelled:
            self.credit -= len(payload)
            self.send(kind, payload)

    def receive(self, kind: int, payload: bytes) -> None:
        if kind == wire.DATA:
            self.inbox.append(payload)
        elif kind == wire.CREDIT:
            self.credit += wire.NUMBER.unpack(payload)[0]
        elif kind == wire.END:
            self.ended = True
        elif kind == wire.CANCEL:
            self.cancelled = True

    def serve(self, job: Job) -> Job:
        try:
            yield from job
            self.send(wire.DONE)
        except Exception as error:
            self.send(wire.FAILED, str(error).encode(errors="replace")[:2000])
        finally:
            del channels[self.number]


def start(job: Job) -> None:
    """Run it up to its next wait."""
    wait = next(job, None)
    if wait is not None:
        _waiting[job] = time.monotonic() + wait if isinstance(wait, float) else wait


def stop(job: Job) -> None:
    _waiting.pop(job, None)
    job.close()


def run() -> None:
    while True:
        poller, events, pause = select.poll(), dict[int, int](), 3600.0
        for wait in _waiting.values():
            if isinstance(wait, tuple):
                events[wait[0]] = events.get(wait[0], 0) | wait[1]
            elif isinstance(wait, float):
                pause = min(pause, max(0.0, wait - time.monotonic()))
            elif wait():
                pause = 0.0
        for descriptor, event in events.items():
            poller.register(descriptor, event)
        ready = dict(poller.poll(pause * 1000))
        for job, wait in list(_waiting.items()):
            if isinstance(wait, tuple):
                due: object = ready.get(wait[0], 0) & (wait[1] | select.POLLHUP | select.POLLERR)
            else:
                due = wait <= time.monotonic() if isinstance(wait, float) else wait()
            if due and _waiting.pop(job, None) is not None:
                start(job)
