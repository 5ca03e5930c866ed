"""`bridge.py PORT COMMAND...` serves one stdio MCP server as stateful streamable HTTP on the loopback.

It runs inside the sandbox, on the standard library alone. All sessions share the one server process, so that
what it holds outlasts an agent CLI that is restarted for each turn. It ends when that process does. The
published bridges either start a process for each session or cost a second of CPU for each trial.
"""

import contextlib
import itertools
import json
import os
import queue
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Message = dict[str, Any]
VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
KEEP_ALIVE_SEC = 10


def failure(request_id: Any, code: int, text: str) -> Message:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": text}}


class Child:
    """The server. Requests get ids of our own, because those of two sessions collide."""

    def __init__(self, command: list[str]) -> None:
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.ids = itertools.count(1)
        self.waiting: dict[int, queue.Queue[Message]] = {}
        self.writing = threading.Lock()
        threading.Thread(target=self.read, daemon=True).start()
        threading.Thread(target=self.end_with_process, daemon=True).start()

    def initialize(self) -> Message:
        client = {"name": "bridge", "version": "1"}
        params = {"protocolVersion": VERSIONS[-1], "capabilities": {}, "clientInfo": client}
        reply = self.ask({"method": "initialize", "params": params})[1].get()
        if "result" not in reply:
            self.process.kill()
            sys.exit(f"The server refused to initialize: {reply}")
        self.send({"method": "notifications/initialized"})
        return dict(reply["result"])

    def ask(self, request: Message) -> tuple[int, queue.Queue[Message]]:
        own_id = next(self.ids)
        answer = self.waiting[own_id] = queue.Queue()
        self.send({**request, "id": own_id})
        return own_id, answer

    def cancel(self, own_id: int) -> None:
        """Only the waiting ends. The server is not told: some die of a cancellation."""
        if answer := self.waiting.pop(own_id, None):
            answer.put(failure(own_id, -32800, "Request cancelled"))

    def send(self, message: Message) -> None:
        assert self.process.stdin
        with self.writing, contextlib.suppress(OSError):
            self.process.stdin.write(json.dumps({**message, "jsonrpc": "2.0"}).encode() + b"\n")
            self.process.stdin.flush()

    def read(self) -> None:
        for line in self.process.stdout or ():
            message = parse_line(line)
            if message is None:
                sys.stderr.buffer.write(line)
                sys.stderr.flush()
            elif "method" not in message:
                if isinstance(own_id := message.get("id"), int) and (
                    answer := self.waiting.pop(own_id, None)
                ):
                    answer.put(message)
            elif "id" in message:
                pong = {"id": message["id"], "result": {}}
                self.send(
                    pong if message["method"] == "ping" else failure(message["id"], -32601, "Not offered")
                )

    def end_with_process(self) -> None:
        code = self.process.wait()
        os._exit(128 - code if code < 0 else code or 1)


def parse_line(line: bytes) -> Message | None:
    """Some servers print progress to stdout, and not always with a newline after it."""
    for start in dict.fromkeys([0, max(line.find(b'{"jsonrpc"'), 0)]):
        with contextlib.suppress(ValueError):
            message = json.loads(line[start:])
            if isinstance(message, dict) and "jsonrpc" in message:
                return message
    return None


class Bridge(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, port: int, command: list[str]) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.sessions: dict[str, dict[str, int]] = {}
        """For each session, its open requests: their own id as JSON, and ours."""
        self.child = Child(command)
        self.greeting = self.child.initialize()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exc_info()[1], OSError):  # A client that hangs up is no news.
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    server: Bridge
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def do_GET(self) -> None:
        self.reply(405, None, {"Allow": "POST, DELETE"})

    def do_DELETE(self) -> None:
        ended = self.server.sessions.pop(self.headers.get("Mcp-Session-Id", ""), None)
        self.reply(404 if ended is None else 200)

    def do_POST(self) -> None:
        try:
            message = json.loads(self.body())
        except (ValueError, RecursionError):
            return self.reply(400, failure(None, -32700, "Parse error"), {"Connection": "close"})
        if self.path.partition("?")[0].rstrip("/") != "/mcp":
            return self.reply(404)
        if not isinstance(message, dict) or not isinstance(message.get("params") or {}, dict):
            return self.reply(400, failure(None, -32600, "Invalid request"))
        params = message.get("params") or {}
        if message.get("method") == "initialize":
            return self.open_session(message.get("id"), params.get("protocolVersion"))
        session_id = self.headers.get("Mcp-Session-Id")
        requests = self.server.sessions.get(session_id or "")
        if requests is None:
            return self.reply(404 if session_id else 400, failure(None, -32600, "No valid session ID"))
        if isinstance(message.get("method"), str) and "id" in message:
            return self.relay(message, requests)
        if message.get("method") == "notifications/cancelled":
            self.server.child.cancel(requests.get(json.dumps(params.get("requestId")), 0))
        return self.reply(202)

    def body(self) -> bytes:
        if "chunked" not in self.headers.get("Transfer-Encoding", "").lower():
            return self.rfile.read(max(int(self.headers.get("Content-Length", 0)), 0))
        chunks = []
        while size := int(self.rfile.readline().partition(b";")[0], 16):
            chunks.append(self.rfile.read(size))
            self.rfile.readline()
        self.rfile.readline()
        return b"".join(chunks)

    def open_session(self, request_id: Any, wanted: Any) -> None:
        session_id = os.urandom(16).hex()
        self.server.sessions[session_id] = {}
        result = dict(self.server.greeting)
        if wanted in VERSIONS and wanted < result["protocolVersion"]:
            result["protocolVersion"] = wanted
        self.reply(
            200, {"jsonrpc": "2.0", "id": request_id, "result": result}, {"Mcp-Session-Id": session_id}
        )

    def relay(self, request: Message, requests: dict[str, int]) -> None:
        key = json.dumps(request["id"])
        requests[key], answer = self.server.child.ask(request)
        streaming = False
        while True:
            try:
                reply = {**answer.get(timeout=KEEP_ALIVE_SEC), "id": request["id"]}
                break
            except queue.Empty:  # Clients give up on a reply that does not begin.
                if not streaming:
                    self.begin(200, {"Content-Type": "text/event-stream", "Connection": "close"})
                    streaming = True
                self.wfile.write(b": working\n\n")
        requests.pop(key, None)
        if streaming:
            self.wfile.write(b"event: message\ndata: " + json.dumps(reply).encode() + b"\n\n")
        else:
            self.reply(200, reply)

    def reply(
        self, status: int, message: Message | None = None, headers: dict[str, str] | None = None
    ) -> None:
        body = json.dumps(message).encode() if message else b""
        kind = {"Content-Type": "application/json"} if message else {}
        self.begin(status, {**kind, "Content-Length": str(len(body)), **(headers or {})})
        self.wfile.write(body)

    def begin(self, status: int, headers: dict[str, str]) -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()


if __name__ == "__main__":
    Bridge(int(sys.argv[1]), sys.argv[2:]).serve_forever(poll_interval=3600)
