"""The host's end of the tunnels into and out of one sandbox."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from pytest_regretbench.errors import Fault
from pytest_regretbench.sandboxes.link import Channel, Link, Refused
from pytest_regretbench.sandboxes.supervisor import wire


def _in_background(work: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=work, args=arguments, name="rb-tunnel", daemon=True).start()


class Ports:
    def __init__(self) -> None:
        self.forwarded: dict[int, int] = {}
        self._exposed: dict[int, socket.socket] = {}
        self._lock = threading.Lock()

    def on_connection(self, channel: Channel, port: int) -> None:
        _in_background(self._dial, channel, port)

    def expose(self, link: Link, port: int) -> int:
        with self._lock:
            if port not in self._exposed:
                self._exposed[port] = socket.create_server(("127.0.0.1", 0), backlog=128)
                _in_background(self._accept, link, self._exposed[port], port)
            return int(self._exposed[port].getsockname()[1])

    def close(self) -> None:
        with self._lock:
            for listener in self._exposed.values():
                with suppress(OSError):
                    listener.shutdown(socket.SHUT_RDWR)
                listener.close()
            self._exposed.clear()

    def _dial(self, channel: Channel, port: int) -> None:
        try:
            # The sandbox names only its own port: where that leads is the host's choice.
            connection = socket.create_connection(("127.0.0.1", self.forwarded[port]))
        except (OSError, KeyError):
            channel.cancel()
        else:
            _carry(channel, connection)

    def _accept(self, link: Link, listener: socket.socket, port: int) -> None:
        with suppress(OSError):
            while True:
                connection = listener.accept()[0]
                try:
                    _in_background(_carry, link.open("connect", port=port), connection)
                except Fault:
                    connection.close()


def _carry(channel: Channel, connection: socket.socket) -> None:
    with connection:
        with suppress(OSError, Fault, Refused):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            _in_background(_inward, channel, connection.dup())
            while (frame := channel.next(None)) and frame[0] != wire.DONE:
                if frame[0] == wire.END:
                    connection.shutdown(socket.SHUT_WR)
                else:
                    connection.sendall(frame[1])
                    channel.consumed(len(frame[1]))
        channel.cancel()
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)


def _inward(channel: Channel, connection: socket.socket) -> None:
    with connection, suppress(Fault):
        with suppress(OSError):
            while data := connection.recv(wire.CHUNK):
                with channel.changed:
                    channel.changed.wait_for(lambda: channel.credit > 0 or channel.finished)
                    channel.credit -= len(data)
                if channel.finished:
                    return
                channel.send(wire.DATA, data)
        channel.send(wire.END)
