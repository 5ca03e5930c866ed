"""Taking requests from the host until it goes away."""

from __future__ import annotations

import marshal
import os
import resource
import time

from . import commands, files, lineage, loop, shield, tunnels, wire
from .account import Account

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .loop import Channel, Job

_CLOCK_OF_FILE_TIMES = 5


def _limit(which: int, value: int) -> None:
    hard = resource.getrlimit(which)[1]
    value = value if hard < 0 else min(value, hard)
    resource.setrlimit(which, (value, value))


class Requests:
    """A method for each request. One that takes time returns a job."""

    user: Account
    started_ns: int
    kept = False

    def begin(
        self,
        channel: Channel,
        login: str,
        system_files: list[Any],
        owned: list[bytes],
        folders: list[bytes],
        processes: int,
    ) -> None:
        os.umask(0o022)
        _limit(resource.RLIMIT_NOFILE, 65536)
        _limit(resource.RLIMIT_CORE, 0)
        if processes:
            _limit(resource.RLIMIT_NPROC, processes)
        self.started_ns = time.clock_gettime_ns(_CLOCK_OF_FILE_TIMES)
        files.put(system_files, None)
        self.user = user = Account(login)
        for folder in owned:
            files.hand_over(folder, user)
        for folder in folders:
            files.make_folder(os.path.dirname(folder), None)
            files.make_folder(folder, user)
        channel.send(wire.DATA, os.fsencode(f"{user.name}\0{user.uid}\0{user.gid}\0{user.home}"))

    def run(self, channel: Channel, as_root: bool, **options: Any) -> Job:
        return commands.run(channel, None if as_root else self.user, **options)

    def await_process(self, channel: Channel, arguments: list[str], seconds: float) -> Job:
        return commands.await_process(channel, arguments, seconds)

    def put(self, channel: Channel, new: list[Any], as_root: bool) -> None:
        files.put(new, None if as_root else self.user)

    def walk(self, channel: Channel, roots: list[bytes], skip: list[bytes], system: list[bytes]) -> Job:
        return files.walk(channel, self.user, roots, skip, system, self.started_ns)

    def read(self, channel: Channel, paths: list[bytes]) -> Job:
        return files.read(channel, self.user, paths)

    def listen(self, channel: Channel, port: int) -> None:
        tunnels.listen(port)

    def connect(self, channel: Channel, port: int) -> Job:
        return tunnels.connect(channel, port)

    def mark(self, channel: Channel) -> None:
        lineage.mark()

    def stop(self, channel: Channel) -> Job:
        return lineage.kill_unmarked()

    def keep(self, channel: Channel) -> None:
        self.kept = True


def _answer(requests: Requests, channel: Channel, payload: bytes) -> Job:
    name, options = marshal.loads(payload)
    yield from getattr(requests, name)(channel, **options) or ()


def _listen(requests: Requests) -> Job:
    pending = bytearray()
    while True:
        yield 0, loop.READ
        if not (data := os.read(0, 4 * wire.CHUNK)):
            break
        pending += data
        while len(pending) >= wire.HEADER.size:
            number, kind, length = wire.HEADER.unpack_from(pending)
            if len(pending) < (end := wire.HEADER.size + length):
                break
            payload = bytes(pending[wire.HEADER.size : end])
            del pending[:end]
            if kind == wire.OPEN:
                channel = loop.Channel(number)
                loop.start(channel.serve(_answer(requests, channel, payload)))
            elif number in loop.channels:
                loop.channels[number].receive(kind, payload)
    if not requests.kept:
        os._exit(0)  # With process 1, every other process ends.


def main() -> None:
    shield.protect()
    requests = Requests()
    loop.start(commands.reap())
    loop.start(_listen(requests))
    loop.run()
