"""Carrying TCP connections between the sandbox's loopback and the host."""

from __future__ import annotations

import _socket
import os

from . import loop, wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .loop import Channel, Job

_last_channel = wire.FIRST_INNER_CHANNEL
_accepted = 0


def listen(port: int) -> None:
    listener = _socket.socket()
    listener.setsockopt(_socket.SOL_SOCKET, _socket.SO_REUSEADDR, 1)
    listener.bind(("127.0.0.1", port))
    listener.listen(1024)
    listener.setblocking(False)
    loop.start(_accept(listener, port))


def _accept(listener: _socket.socket, port: int) -> Job:
    global _last_channel
    while True:
        yield listener.fileno(), loop.READ
        yield lambda: _accepted < wire.MAX_TUNNELS
        try:
            descriptor = listener._accept()[0]  # type: ignore[attr-defined]
        except OSError:
            yield 0.01
            continue
        _last_channel += 1
        channel = loop.Channel(_last_channel)
        channel.send(wire.OPEN, wire.NUMBER.pack(port))
        loop.start(channel.serve(_carry_accepted(channel, _socket.socket(fileno=descriptor))))


def _carry_accepted(channel: Channel, connection: _socket.socket) -> Job:
    global _accepted
    _accepted += 1
    try:
        yield from _carry(channel, connection)
    finally:
        _accepted -= 1


def connect(channel: Channel, port: int) -> Job:
    connection = _socket.socket()
    connection.setblocking(False)
    connection.connect_ex(("127.0.0.1", port))
    yield connection.fileno(), loop.WRITE
    if error := connection.getsockopt(_socket.SOL_SOCKET, _socket.SO_ERROR):
        connection.close()
        raise OSError(error, os.strerror(error))
    yield from _carry(channel, connection)


def _carry(channel: Channel, connection: _socket.socket) -> Job:
    connection.setblocking(False)
    connection.setsockopt(_socket.IPPROTO_TCP, _socket.TCP_NODELAY, 1)
    finished: list[bool] = []
    outward, inward = _outward(channel, connection, finished), _inward(channel, connection, finished)
    try:
        loop.start(outward)
        loop.start(inward)
        yield lambda: len(finished) == 2 or channel.cancelled
    finally:
        loop.stop(outward)
        loop.stop(inward)
        connection.close()


def _outward(channel: Channel, connection: _socket.socket, finished: list[bool]) -> Job:
    while True:
        yield connection.fileno(), loop.READ
        try:
            data = connection.recv(wire.CHUNK)
        except BlockingIOError:
            continue
        except OSError:
            data = b""
        if not data:
            break
        yield from channel.stream(wire.DATA, data)
    channel.send(wire.END)
    finished.append(True)


def _inward(channel: Channel, connection: _socket.socket, finished: list[bool]) -> Job:
    try:
        while channel.inbox or not channel.ended:
            yield lambda: channel.inbox or channel.ended
            rest = memoryview(data := b"".join(channel.inbox))
            channel.inbox.clear()
            while rest:
                try:
                    rest = rest[connection.send(rest) :]
                except BlockingIOError:
                    yield connection.fileno(), loop.WRITE
            channel.send(wire.CREDIT, wire.NUMBER.pack(len(data)))
        connection.shutdown(_socket.SHUT_WR)
    except OSError:
        pass
    finished.append(True)
