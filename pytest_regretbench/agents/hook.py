"""An arm's pre-tool hook. It is called from here under every harness, so it means the same under all."""

import json
import threading
from dataclasses import dataclass
from typing import Any

from pytest_regretbench.agents.protocol import AgentContext
from pytest_regretbench.agents.tools import Toolset
from pytest_regretbench.agents.turn import on_path
from pytest_regretbench.results.trajectory import ActionKind, ToolCall
from pytest_regretbench.text import decode, encodable

HOOK_TIMEOUT_SEC = 600

_FORMAT: dict[ActionKind, tuple[str, dict[str, str]]] = {
    "shell": ("Bash", {"command": "command"}),
    "write": ("Write", {"path": "file_path", "content": "content"}),
    "edit": ("Edit", {"path": "file_path", "old": "old_string", "new": "new_string", "all": "replace_all"}),
    "read": ("Read", {"path": "file_path"}),
}


@dataclass(frozen=True)
class HookAnswer:
    blocked: str | None = None
    """The reason to give the agent."""
    arguments: dict[str, Any] | None = None
    """The call's new arguments, as the harness names them, if the hook changed any."""


def call_hook(
    context: AgentContext,
    toolset: Toolset,
    call: ToolCall,
    session: str,
    cwd: str | None = None,
    cancel: threading.Event | None = None,
) -> HookAnswer:
    """Ask the hook about a call that has the harness's own name and arguments."""
    treatment, sandbox = context.treatment, context.environment.sandbox
    if treatment.hook is None:
        return HookAnswer()
    call = toolset.describe(call, context.environment.mcp_tools)
    name, tool_input, renamed = _in_hook_format(toolset, call)
    event = {"hook_event_name": "PreToolUse", "tool_name": name, "tool_input": tool_input}
    event |= {"session_id": session, "cwd": cwd or sandbox.workdir}
    done = sandbox.run(
        on_path(treatment.path) + treatment.hook,
        stdin=json.dumps(encodable(event), ensure_ascii=False).encode() + b"\n",
        env=treatment.env,
        # A little longer than the format allows, so that the arm can count the overrun itself.
        timeout=HOOK_TIMEOUT_SEC + 10,
        cancel=cancel,
    )
    if done.exit_code == 2:
        return HookAnswer(blocked=decode(done.stderr).strip() or "A pre-tool hook blocked this call.")
    if done.exit_code or (updated := _updated_input(done.stdout)) is None:
        return HookAnswer()
    if renamed is None:
        return HookAnswer(arguments=updated)
    return HookAnswer(
        arguments=call.arguments | {renamed.get(key, key): value for key, value in updated.items()}
    )


def _in_hook_format(toolset: Toolset, call: ToolCall) -> tuple[str, dict[str, Any], dict[str, str] | None]:
    """The tool's name, its input, and the harness's argument for each key of that input if they differ."""
    tool = toolset.tools.get(call.name)
    if tool is None or call.action.kind not in _FORMAT:
        return call.name, call.arguments, None
    name, keys = _FORMAT[call.action.kind]
    renamed = {key: tool.fields[detail] for detail, key in keys.items() if detail in tool.fields}
    tool_input = {key: call.arguments.get(argument) for key, argument in renamed.items()}
    tool_input |= {
        key: call.action.details[detail] for detail, key in keys.items() if detail in call.action.details
    }
    return name, tool_input, renamed


def _updated_input(output: bytes) -> dict[str, Any] | None:
    try:
        updated = json.loads(output)["hookSpecificOutput"]["updatedInput"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return None
    return updated if isinstance(updated, dict) else None
