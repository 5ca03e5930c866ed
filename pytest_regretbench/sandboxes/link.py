"""The host's end of the one byte stream to a supervisor. Nothing that arrives is trusted."""

import itertools
import marshal
import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from typing import Protocol

from pytest_regretbench.errors import Fault, Reason
from pytest_regretbench.sandboxes.supervisor import wire
from pytest_regretbench.text import decode, printable

PATIENCE = 300.0
"""Seconds of silence after which a supervisor that owes an answer counts as dead."""

# It gives up if nobody attaches, so that an owner killed at that moment leaves nothing running.
PYTHON_ARGUMENTS = (
    "-ISBc",
    "import marshal,select,sys;select.select([0],[],[],300)[0] or sys.exit();i=sys.stdin.buffer;"
    "d=marshal.loads(i.read(int(i.read(9))));exec(d[0])",
)
_LOADER = """
import _frozen_importlib_external as importer
package = sys.modules["init"] = type(sys)("init")
for name, source, compiled in d[2]:
    module = sys.modules["init." + name] = type(sys)("init." + name)
    module.__package__ = "init"
    setattr(package, name, module)
    fits = d[1] == importer.MAGIC_NUMBER
    exec(marshal.loads(compiled) if fits else compile(source, name, "exec"), module.__dict__)
sys.stdout.buffer.write(b"ready")
sys.stdout.flush()
module.main()
"""
_MODULES = ("wire", "loop", "account", "lineage", "looking", "commands", "files", "tunnels", "shield", "main")


@cache
def _program() -> bytes:
    folder = Path(wire.__file__).parent
    sources = {name: (folder / f"{name}.py").read_text(encoding="utf-8") for name in _MODULES}
    modules = [(name, text, marshal.dumps(compile(text, name, "exec"))) for name, text in sources.items()]
    body = marshal.dumps((_LOADER, MAGIC_NUMBER, modules), 2)
    return b"%09d" % len(body) + body


class Transport(Protocol):
    """A started sandbox, seen from outside."""

    def read(self) -> bytes:
        """What the supervisor wrote next; empty at the end."""

    def write(self, data: bytes) -> None: ...

    def post_mortem(self) -> str:
        """What is known about why the stream ended."""

    def keep(self, user: str, workdir: str, env: dict[str, str]) -> str: ...

    def close(self) -> None:
        """Remove the sandbox, unless it is kept. This ends `read`."""


class Refused(Exception):
    """The supervisor lives, and could not do what was asked."""


class Channel:
    """One request and its answers. `allowance` is how many bytes may arrive before more are granted."""

    def __init__(self, link: "Link", number: int, allowance: int) -> None:
        self.link, self.number, self.allowance = link, number, allowance
        # SimpleQueue.get can wait for ever if its thread is held up past the timeout.
        self.frames: queue.Queue[tuple[int, bytes] | None] = queue.Queue()
        self.credit = wire.WINDOW
        self.finished = False
        self.changed = threading.Condition()
        self._owed = 0

    def send(self, kind: int, payload: bytes = b"") -> None:
        self.link.write(wire.HEADER.pack(self.number, kind, len(payload)) + payload)

    def next(self, timeout: float | None) -> tuple[int, bytes] | None:
        """The next frame, or None if there is none in time."""
        try:
            frame = self.frames.get(timeout=timeout)
        except queue.Empty:
            return None
        if frame is None:
            self.frames.put(None)
            raise self.link.fault()
        if frame[0] == wire.FAILED:
            raise Refused(printable(decode(frame[1])))
        return frame

    def __iter__(self) -> Iterator[tuple[int, bytes]]:
        while True:
            if (frame := self.next(PATIENCE)) is None:
                raise self.link.give_up(f"it did not answer for {PATIENCE:g} s")
            if frame[0] == wire.DONE:
                return
            self.consumed(len(frame[1]))
            yield frame

    def consumed(self, size: int) -> None:
        self._owed += size
        if self._owed >= wire.CHUNK:
            owed, self._owed = self._owed, 0
            with self.changed:
                self.allowance += owed
            self.send(wire.CREDIT, wire.NUMBER.pack(owed))

    def cancel(self) -> None:
        if not self.finished:
            with suppress(Fault):
                self.send(wire.CANCEL)

    def deliver(self, frame: tuple[int, bytes] | None) -> None:
        with self.changed:
            if frame and frame[0] == wire.CREDIT:
                self.credit += wire.NUMBER.unpack(frame[1])[0]
            else:
                self.finished = frame is None or frame[0] in (wire.DONE, wire.FAILED)
                self.allowance -= len(frame[1]) if frame else 0
                if self.allowance < 0:
                    raise ValueError("it sent more than it was asked for")
                self.frames.put(frame)
            self.changed.notify_all()


class Link:
    def __init__(self, transport: Transport, on_connection: Callable[[Channel, int], None]) -> None:
        self._transport, self._on_connection = transport, on_connection
        self._channels: dict[int, Channel] = {}
        self._numbers = itertools.count(1)
        self._writing, self._state = threading.Lock(), threading.Lock()
        self._ended: str | None = None
        self._ready = threading.Event()
        threading.Thread(target=self._read, name="rb-sandbox", daemon=True).start()
        self.write(_program())
        # The loader reads through a buffer, which would swallow a request that was sent too early.
        if not self._ready.wait(PATIENCE):
            raise self.give_up("it did not start")

    def open(self, name: str, allowance: int = wire.WINDOW, /, **options: object) -> Channel:
        request = marshal.dumps((name, options), 2)
        channel = self._register(next(self._numbers), allowance)
        channel.send(wire.OPEN, request)
        return channel

    def call(self, name: str, /, **options: object) -> list[tuple[int, bytes]]:
        return list(itertools.islice(self.open(name, **options), 16))

    def write(self, data: bytes) -> None:
        with self._writing:
            if self._ended is not None:
                raise self.fault()
            try:
                self._transport.write(data)
                return
            except (OSError, ValueError):
                pass
            except BaseException:
                self.end("a request was interrupted half way")
                raise
        self.end("")
        raise self.fault()

    def fault(self) -> Fault:
        return Fault(
            Reason.SANDBOX_DIED, f"the sandbox is gone: {self._ended or self._transport.post_mortem()}"
        )

    def give_up(self, why: str) -> Fault:
        self.end(why)
        return self.fault()

    def end(self, why: str) -> None:
        with self._state:
            if self._ended is None:
                self._ended = why
            channels, self._channels = self._channels, {}
        for channel in channels.values():
            channel.allowance = 0
            channel.deliver(None)
        self._ready.set()

    def _register(self, number: int, allowance: int) -> Channel:
        channel = Channel(self, number, allowance + 2 * wire.CHUNK)
        with self._state:
            if self._ended is None:
                self._channels[number] = channel
                return channel
        raise self.fault()

    def _read(self) -> None:
        pending, why = bytearray(), ""
        try:
            while data := self._transport.read():
                pending += data
                if not self._ready.is_set():
                    if len(pending) < len(b"ready"):
                        continue
                    if pending != b"ready":
                        raise ValueError(f"it began with {bytes(pending[:200])!r}")
                    pending.clear()
                    self._ready.set()
                self._dispatch(pending)
        except (OSError, Fault):
            pass
        except Exception as error:
            why = f"its stream is corrupt: {error}"
        self.end(why)

    def _dispatch(self, pending: bytearray) -> None:
        while len(pending) >= wire.HEADER.size:
            number, kind, length = wire.HEADER.unpack_from(pending)
            if length > wire.CHUNK or not wire.OPEN <= kind <= wire.FAILED:
                raise ValueError("a frame of an unknown kind or size")
            if len(pending) < (end := wire.HEADER.size + length):
                return
            payload = bytes(pending[wire.HEADER.size : end])
            del pending[:end]
            if kind == wire.OPEN:
                if number < wire.FIRST_INNER_CHANNEL or len(self._channels) > 16 * wire.MAX_TUNNELS:
                    raise ValueError("a connection that it may not open")
                self._on_connection(self._register(number, wire.WINDOW), wire.NUMBER.unpack(payload)[0])
            elif channel := self._channels.get(number):
                channel.deliver((kind, payload))
                if channel.finished:
                    self._channels.pop(number, None)
