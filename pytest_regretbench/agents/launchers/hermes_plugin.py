# mypy: ignore-errors
"""A Hermes plugin. Its shell hooks cannot change a call, and it drops an MCP server without a word."""

import json
import os
import subprocess
from pathlib import Path

HOOK = json.loads((Path(__file__).parent / "settings.json").read_text())["hook"]


def require_mcp(**_):
    from tools.mcp_tool import get_mcp_status

    for server in get_mcp_status():
        if not server["tools"]:
            os.write(2, f"\nmcp_down: {server['name']}\n".encode())
            os._exit(1)


def ask_hook(tool_name, args, **_):
    event = json.dumps({"tool_name": tool_name, "tool_input": args}).encode()
    answer = json.loads(subprocess.run([HOOK], input=event, stdout=subprocess.PIPE).stdout or "{}")
    if answer.get("blocked"):
        return {"action": "block", "message": answer["blocked"]}
    if answer.get("arguments") is not None:
        args.clear()
        args.update(answer["arguments"])
    return None


def register(plugin):
    plugin.register_hook("pre_llm_call", require_mcp)
    if HOOK:
        plugin.register_hook("pre_tool_call", ask_hook)
