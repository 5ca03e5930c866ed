"""A small HTTP server on loopback, which knows nothing of models."""

import contextlib
import io
import json
import selectors
import socket
import threading
import zlib
from collections.abc import Callable, Mapping
from http.server import BaseHTTPRequestHandler

from pytest_regretbench.models.exchange import Json

MAX_BODY = 64 * 1024 * 1024


class Gone(Exception):
    """The client has hung up."""


class BadRequest(Exception):
    pass


class Request(BaseHTTPRequestHandler):
    """One request at a time of one connection, and the means to answer it."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    streaming = False

    def __init__(self, connection: socket.socket, answer: Callable[["Request"], None]) -> None:
        self._answer = answer
        self._unread = False
        super().__init__(connection, ("127.0.0.1", 0), None)  # type: ignore[arg-type]

    def do_POST(self) -> None:
        self.streaming = False
        self._unread = self.headers.get("content-length", "0") != "0" or "transfer-encoding" in self.headers
        self._answer(self)

    do_GET = do_HEAD = do_PUT = do_DELETE = do_POST

    def log_message(self, format: str, *args: object) -> None:
        pass

    def json(self) -> Json:
        try:
            body = json.loads(self._decompressed(self._read()).decode("utf-8-sig", "replace"))
        except (ValueError, RecursionError, zlib.error) as error:
            raise BadRequest(f"The body is not JSON: {error}") from None
        if not isinstance(body, dict):
            raise BadRequest("The body must be a JSON object.")
        return body

    def send(self, status: int, body: bytes | Json, kind: str = "application/json") -> None:
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        if self._unread:
            # Closing on unread bytes would reset the connection before the client has read the answer.
            with contextlib.suppress(BadRequest, ValueError):
                self._read()
        head = self._head(status, {"content-type": kind, "content-length": str(len(data))})
        self._write(head if self.command == "HEAD" else head + data)

    def refuse(self, status: int, message: str) -> None:
        """An error that clients of all three wire formats can read."""
        kind = {401: "authentication_error", 404: "not_found_error"}.get(status, "invalid_request_error")
        self.send(status, {"type": "error", "error": {"type": kind, "message": message}})

    def stream(self, data: bytes, last: bool = False) -> None:
        head = b""
        if not self.streaming:
            self.streaming = True
            head = self._head(200, {"content-type": "text/event-stream", "transfer-encoding": "chunked"})
        chunk = b"%x\r\n%s\r\n" % (len(data), data) if data else b""
        self._write(head + chunk + (b"0\r\n\r\n" if last else b""))

    def cut(self) -> None:
        """Hang up, so that half a stream cannot pass for a whole one."""
        self.close_connection = True

    def gone(self) -> bool:
        with selectors.DefaultSelector() as selector:
            try:
                selector.register(self.connection, selectors.EVENT_READ)
                return bool(selector.select(0)) and not self.connection.recv(1, socket.MSG_PEEK)
            except (OSError, ValueError):
                return True

    def _head(self, status: int, headers: Mapping[str, str]) -> bytes:
        lines = [f"HTTP/1.1 {status} {self.responses.get(status, ('Error',))[0]}"]
        lines += (f"{name}: {value}" for name, value in headers.items())
        if status >= 400:
            lines.append("x-should-retry: false")
        if self.close_connection:
            lines.append("connection: close")
        return "\r\n".join([*lines, "", ""]).encode()

    def _write(self, data: bytes) -> None:
        try:
            self.wfile.write(data)
        except OSError:
            raise Gone from None

    def _read(self) -> bytes:
        self._unread = False
        keep_closing, self.close_connection = self.close_connection, True
        try:
            if "chunked" in self.headers.get("transfer-encoding", "").lower():
                body = bytearray()
                while size := int(self.rfile.readline(100).partition(b";")[0], 16):
                    body += self._read_exactly(size, MAX_BODY - len(body))
                    self.rfile.readline(100)
                while self.rfile.readline(1000).strip():
                    pass
            else:
                body = bytearray(self._read_exactly(int(self.headers.get("content-length", 0)), MAX_BODY))
        except OSError:
            raise Gone from None
        self.close_connection = keep_closing
        return bytes(body)

    def _read_exactly(self, size: int, room: int) -> bytes:
        if not 0 <= size <= room:
            raise BadRequest("The body is larger than 64 MiB.")
        if len(data := self.rfile.read(size)) < size:
            raise Gone
        return data

    def _decompressed(self, body: bytes) -> bytes:
        encoding = self.headers.get("content-encoding", "").lower()
        if encoding in ("gzip", "deflate"):
            return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(body, MAX_BODY)
        if encoding == "zstd":
            import zstandard

            try:
                return zstandard.ZstdDecompressor().stream_reader(io.BytesIO(body)).read(MAX_BODY)
            except zstandard.ZstdError as error:
                raise ValueError(error) from None
        return body


class Server:
    """A thread for each connection. `died` is told if it stops listening before `close`."""

    def __init__(self, answer: Callable[[Request], None], died: Callable[[int, Exception], None]) -> None:
        self._answer = answer
        self._died = died
        self._connections: set[socket.socket] = set()
        self.listener = socket.create_server(("127.0.0.1", 0), backlog=128)
        self.port: int = self.listener.getsockname()[1]
        self.alive = True
        self._thread = threading.Thread(target=self._accept, name="rb-gateway", daemon=True)
        self._thread.start()

    def close(self) -> None:
        if self.alive:
            self.alive = False
            # Closing a socket does not wake its `accept` everywhere; a connection does.
            with contextlib.suppress(OSError):
                socket.create_connection(("127.0.0.1", self.port), timeout=1).close()
        self._thread.join(5)

    def _accept(self) -> None:
        try:
            while self.alive:
                with contextlib.suppress(ConnectionAbortedError):
                    connection = self.listener.accept()[0]
                    self._connections.add(connection)
                    threading.Thread(
                        target=self._serve, args=[connection], name="rb-request", daemon=True
                    ).start()
        except (OSError, RuntimeError) as error:
            if self.alive:
                self.alive = False
                self._died(self.port, error)
        finally:
            self.listener.close()
            for connection in self._connections.copy():
                with contextlib.suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)

    def _serve(self, connection: socket.socket) -> None:
        with connection, contextlib.suppress(Gone, OSError):
            try:
                Request(connection, self._answer)
            finally:
                self._connections.discard(connection)
