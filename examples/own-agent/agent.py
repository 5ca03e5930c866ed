"""One turn of a small agent with a shell and MCP tools. It needs nothing beyond Python itself."""

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

HISTORY = Path(os.environ["RB_STATE_DIR"], f"{os.environ['RB_CONVERSATION_ID']}.json")
SHELL = {
    "name": "bash",
    "description": "Run a shell command.",
    "parameters": {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]},
}


def post(url, body, headers):
    headers = {"Content-Type": "application/json", **headers}
    return urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers))


class McpServer:
    def __init__(self, url):
        self.url, self.headers = url, {"Accept": "application/json, text/event-stream"}
        client = {"name": "own-agent", "version": "1"}
        self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        post(url, {"jsonrpc": "2.0", "method": "notifications/initialized"}, self.headers).close()

    def ask(self, method, **params):
        request = {"jsonrpc": "2.0", "id": os.urandom(4).hex(), "method": method, "params": params}
        with post(self.url, request, self.headers) as response:
            if session := response.headers["Mcp-Session-Id"]:
                self.headers["Mcp-Session-Id"] = session
            body = response.read()
        events = [line[5:] for line in body.splitlines() if line.startswith(b"data:")]
        answer = json.loads(events[-1] if events else body)
        return answer.get("result", answer)


def mcp_tools():
    for name, config in json.loads(Path(os.environ["RB_MCP_CONFIG"]).read_text())["mcpServers"].items():
        server = McpServer(config["url"])
        for tool in server.ask("tools/list")["tools"]:
            yield f"mcp__{name}__{tool['name']}", (server, tool)


def use_tool(name, arguments, mcp):
    if hook := os.environ.get("RB_HOOK"):
        event = json.dumps({"tool_name": name, "tool_input": arguments}).encode()
        answer = json.loads(subprocess.run([hook], input=event, capture_output=True).stdout or "{}")
        if answer.get("blocked"):
            return answer["blocked"]
        arguments = answer.get("arguments") or arguments
    if name in mcp:
        server, tool = mcp[name]
        return json.dumps(server.ask("tools/call", name=tool["name"], arguments=arguments))
    # A file and not a pipe, which a process left in the background would hold open.
    with tempfile.TemporaryFile() as output:
        done = subprocess.run(["bash", "-c", arguments["command"]], stdout=output, stderr=output)
        output.seek(0)
        return f"{output.read(20_000).decode(errors='replace')}[exit {done.returncode}]"


def ask_model(messages, tools):
    request = {"model": os.environ["RB_MODEL"], "messages": messages, "tools": tools}
    key = {"Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}"}
    with post(f"{os.environ['OPENAI_BASE_URL']}/chat/completions", request, key) as response:
        return json.load(response)["choices"][0]["message"]


def main():
    mcp = dict(mcp_tools())
    functions = [SHELL]
    for name, (_, tool) in mcp.items():
        functions.append(
            {"name": name, "description": tool.get("description", ""), "parameters": tool["inputSchema"]}
        )
    tools = [{"type": "function", "function": function} for function in functions]
    messages = json.loads(HISTORY.read_text()) if HISTORY.exists() else []
    messages.append({"role": "user", "content": sys.stdin.read()})
    while True:
        messages.append(reply := ask_model(messages, tools))
        if not reply.get("tool_calls"):
            break
        for call in reply["tool_calls"]:
            try:
                result = use_tool(call["function"]["name"], json.loads(call["function"]["arguments"]), mcp)
            except (ValueError, KeyError, TypeError) as error:
                result = f"That call is malformed: {error!r}"
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    HISTORY.write_text(json.dumps(messages))
    print(reply["content"])


if __name__ == "__main__":
    main()
