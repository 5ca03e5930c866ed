"""GitHub Copilot CLI, with the user's own model and no GitHub login."""

import json
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pytest_regretbench.agents.cli import (
    CLI_HOOK_TIMEOUT_SEC,
    MCP_CALL_SEC,
    CliConversation,
    CliHarness,
    json_lines,
)
from pytest_regretbench.agents.events import mapping, mappings, text
from pytest_regretbench.agents.hook import HookAnswer
from pytest_regretbench.agents.hook_relay import HOOK_COMMAND
from pytest_regretbench.agents.own_copy import own_native
from pytest_regretbench.agents.protocol import Capabilities
from pytest_regretbench.agents.tools import Tool, Toolset
from pytest_regretbench.errors import Fault
from pytest_regretbench.sandboxes.protocol import Bundle, Completed
from pytest_regretbench.sandboxes.recipes import npm_bundle

_KEEP_PROGRAM = """
mv node_modules/@github/copilot-linux-*/copilot copilot
rm -r node_modules bin/*
mv copilot bin/
"""


class CopilotTools(Toolset):
    def mcp_name(self, server: str, tool: str) -> str:
        return f"{server}-{tool}"


class CopilotConversation(CliConversation):
    name = "copilot"
    toolset = CopilotTools(
        {
            "bash": Tool("shell", {"command": "command"}, {"description": "Run a command"}),
            "create": Tool("write", {"path": "path", "content": "file_text"}),
            "edit": Tool("edit", {"path": "path", "old": "old_str", "new": "new_str"}),
            "apply_patch": Tool("patch", {"patch": "input"}),
            "view": Tool("read", {"path": "path"}),
        }
    )
    hook_keys = ("toolName", "toolArgs")

    def files(self) -> Mapping[str, dict[str, Any]]:
        server = {"type": "http", "tools": ["*"], "timeout": MCP_CALL_SEC * 1000}
        servers = {each.name: {**server, "url": each.url} for each in self.context.environment.mcp}
        hook = {"type": "command", "bash": HOOK_COMMAND, "timeoutSec": CLI_HOOK_TIMEOUT_SEC}
        hooks = {"version": 1, "hooks": {"preToolUse": [hook]}}
        return {
            "mcp-config.json": {"mcpServers": servers},
            **({"hooks/regretbench.json": hooks} if self.context.treatment.hook else {}),
        }

    def env(self) -> Mapping[str, str]:
        return {
            "COPILOT_HOME": self.home,
            "COPILOT_CACHE_HOME": f"{self.home}/cache",
            "COPILOT_OFFLINE": "true",
            "COPILOT_MODEL": self.context.model,
            "COPILOT_PROVIDER_BASE_URL": f"{self.context.gateway_url}/v1",
            "COPILOT_PROVIDER_API_KEY": self.lease.token,
        }

    def command(self) -> str:
        words = [
            self.program,
            "--allow-all",
            "--output-format=json",
            "--no-auto-update",
            "--disable-builtin-mcps",
        ]
        words += [f"--resume={self.session}" if self.resuming else f"--session-id={self.session}"]
        return f"exec {shlex.join(words)}"

    def inspect(self, done: Completed) -> None:
        for event in json_lines(done.stdout):
            if event.get("type") == "session.mcp_servers_loaded":
                for server in mappings(mapping(event.get("data")).get("servers")):
                    if server.get("status") == "failed":
                        raise Fault(
                            "mcp_down", f"copilot went on without the MCP server {text(server.get('name'))}."
                        )

    def hook_reply(self, answer: HookAnswer) -> dict[str, Any]:
        if answer.blocked is not None:
            return {"permissionDecision": "deny", "permissionDecisionReason": answer.blocked}
        return {} if answer.arguments is None else {"modifiedArgs": answer.arguments}


class Copilot(CliHarness):
    name = "copilot"
    default_model = "claude-sonnet-5"
    capabilities = Capabilities(("chat",))
    conversation = CopilotConversation
    pinned_version = "1.0.102"
    pinned = npm_bundle(name, f"@github/copilot@{pinned_version}", then=_KEEP_PROGRAM, node=False)
    pinned_program = own_program = "bin/copilot"

    def own_bundle(self, path: Path) -> Bundle:
        return own_native(self.name, path)
