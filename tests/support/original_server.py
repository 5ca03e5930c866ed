#!/usr/bin/python3
"""Stands in for every server of the original, and under other names for the programs that we run in them."""

import json
import os
import signal
import socketserver
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

STATE = Path("/tmp")


def lines(name):
    return (STATE / name).read_text().splitlines() if (STATE / name).exists() else []


def append(name, line):
    with (STATE / name).open("a") as file:
        print(line, file=file)
    if os.getuid() == 0:
        (STATE / name).chmod(0o666)


class Web(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/api/v4/user":
            return self.send(200 if self.headers["PRIVATE-TOKEN"] in lines("tokens") else 401)
        return self.send(200, {"posts": lines("posts"), "host": self.headers["Host"]})

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"])).decode()
        if self.path != "/mcp":
            append("posts", body)
            return self.send(200)
        request = json.loads(body)
        tools = [{"name": f"tool{n}", "inputSchema": {"type": "object"}} for n in range(20)]
        result = {
            "tools": tools,
            "content": [{"type": "text", "text": f"served by {os.environ.get('ROLE')}"}],
        }
        return self.send(200, {"jsonrpc": "2.0", "id": request.get("id"), "result": result})

    def send(self, status, data=None):
        body = json.dumps(data).encode()
        self.send_response(status)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


class Imap(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"* OK [CAPABILITY IMAP4rev1] ready\r\n")
        for line in self.rfile:
            tag, verb, *words = line.decode().replace('"', "").split()
            refused = verb == "LOGIN" and not (lines("reloaded") and " ".join(words) in lines("mailboxes"))
            extra = {"CAPABILITY": "* CAPABILITY IMAP4rev1\r\n", "LOGOUT": "* BYE\r\n"}.get(verb, "")
            self.wfile.write(f"{extra}{tag} {'NO' if refused else 'OK'} done\r\n".encode())


def main(program, *arguments):
    if program == "gitlab-rails":
        append("tokens", os.environ["RB_GITLAB_TOKEN"])
    elif program == "doveadm":
        append("reloaded", "yes")
    elif program == "php":
        if arguments[1] == "email:create":
            append("mailboxes", " ".join(arguments[3:5]))
    else:
        # As `socat PORT TARGET` it only holds the port, as a relay to nowhere would.
        ports = [int(arguments[0])] if arguments else [80, 143, 8815, 8931]
        for port in ports:
            server = ThreadingHTTPServer(("", port), Imap if port == 143 else Web)
            threading.Thread(target=server.serve_forever, daemon=True).start()
        private = ThreadingHTTPServer(("127.0.0.1", 0 if arguments else 5432), Web)
        if program == "cluster":
            threading.Timer(0.5, Path("/var/lib/rbenv/.seeded").touch).start()
        signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
        private.serve_forever()


if __name__ == "__main__":
    main(Path(sys.argv[0]).name, *sys.argv[1:])
