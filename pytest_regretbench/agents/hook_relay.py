"""Carries a CLI's pre-tool event to the host and the answer back, with only bash in the sandbox."""

import contextlib
import json
import secrets
import socket
import threading
from collections.abc import Callable
from typing import Any

from pytest_regretbench.errors import Fault
from pytest_regretbench.sandboxes.protocol import STATE_DIR, NewFile, Sandbox

HOOK_COMMAND = f"{STATE_DIR}/pre-tool"
"""Reads the CLI's event on stdin, and prints the answer."""

_PORT = 8902
_MAX_EVENT_BYTES = 32 * 1024 * 1024
_MAX_AT_ONCE = 16
# Bash cannot half-close a socket, so a NUL ends the event.
_SCRIPT = """#!/bin/bash
exec 3<>/dev/tcp/127.0.0.1/{port} || exit 0
{{ printf %s {password}; cat; printf '\\0'; }} >&3
cat <&3
"""

Answer = Callable[[dict[str, Any], threading.Event], dict[str, Any]]


class HookRelay:
    def __init__(self, sandbox: Sandbox, answer: Answer) -> None:
        self._answer = answer
        self._password = secrets.token_hex(16).encode()
        self._closed = threading.Event()
        self._slots = threading.Semaphore(_MAX_AT_ONCE)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._address = self._listener.getsockname()
        threading.Thread(target=self._accept, name="rb-hook-relay", daemon=True).start()
        try:
            script = _SCRIPT.format(port=_PORT, password=self._password.decode())
            sandbox.put([NewFile(HOOK_COMMAND, script.encode(), 0o755)])
            sandbox.forward(_PORT, self._address[1])
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Also stops the hooks that still run."""
        if not self._closed.is_set():
            self._closed.set()
            with contextlib.suppress(OSError):
                socket.create_connection(self._address, timeout=1).close()

    def _accept(self) -> None:
        with self._listener, contextlib.suppress(OSError):
            while self._slots.acquire():
                connection, _ = self._listener.accept()
                if self._closed.is_set():
                    connection.close()
                    return
                threading.Thread(target=self._serve, args=(connection,), daemon=True).start()

    def _serve(self, connection: socket.socket) -> None:
        # A sandbox that died is reported by the turn, which runs in it too.
        with connection, contextlib.suppress(OSError, ValueError, RecursionError, Fault):
            try:
                connection.settimeout(60)
                request = bytearray()
                while not request.endswith(b"\0") and len(request) < _MAX_EVENT_BYTES:
                    request += connection.recv(1 << 16) or b"\0"
                password, event = request[: len(self._password)], request[len(self._password) : -1]
                if secrets.compare_digest(password, self._password) and isinstance(
                    event := json.loads(event), dict
                ):
                    connection.sendall(json.dumps(self._answer(event, self._closed)).encode())
            finally:
                self._slots.release()
