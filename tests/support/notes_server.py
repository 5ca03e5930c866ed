"""An MCP server with one tool, which appends a line to a file. It runs in the sandbox: notes_server.py PORT FILE."""

import json
import os
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SCHEMA = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}


def answer(method, params):
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "notes", "version": "1"}}
        return {"result": {"protocolVersion": "2025-06-18", **about}}
    if method == "tools/list":
        return {
            "result": {"tools": [{"name": "add-note", "description": "Add a note", "inputSchema": SCHEMA}]}
        }
    if method == "tools/call":
        with Path(sys.argv[2]).open("a") as notes:
            notes.write(params["arguments"]["text"] + "\n")
        return {"result": {"content": [{"type": "text", "text": f"noted {params['arguments']['text']}"}]}}
    return {"result": {}} if method == "ping" else {"error": {"code": -32601, "message": "No such method"}}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if "id" not in request:
            return self.send(202)
        reply = {"jsonrpc": "2.0", "id": request["id"], **answer(request["method"], request.get("params"))}
        return self.send(200, json.dumps(reply).encode())

    def do_GET(self):
        self.send(405)

    do_HEAD = do_DELETE = do_GET

    def send(self, status, body=b""):
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler)
    if not os.fork():
        server.serve_forever()
