"""trajectory.json: the original's layout, with keys of our own beside its keys."""

import json
import re
from pathlib import Path
from typing import Any

from pytest_regretbench.errors import InputError
from pytest_regretbench.results.trajectory import Action, Message, ToolCall, Trajectory

FORMAT = 1
NAME = "trajectory.json"

_THINKING = "[thinking] "
_RESULT_HEADER = re.compile(r"\[tool_result([^\]\n]*)\]\n?")


def to_json(trajectory: Trajectory) -> dict[str, Any]:
    prompts = [f"### {said.turn}\n{said.content}" for said in trajectory.messages if said.role == "user"]
    called = {call.name for _, call in trajectory.calls() if call.action.kind == "mcp"}
    return {
        "format": FORMAT,
        "messages": [
            {"role": "user", "content": "\n\n".join(prompts)},
            *(_entry(step, message) for step, message in trajectory.steps()),
        ],
        "agent": trajectory.agent,
        "model": trajectory.model,
        "tools": sorted({call.name for _, call in trajectory.calls()} - called),
        "mcp_tools": trajectory.mcp_tools,
        "mcp_tools_called": sorted(called),
        "prompt_prefix": trajectory.prompt_prefix,
        "source": "pytest-regretbench",
    }


def _entry(step: int, message: Message) -> dict[str, Any]:
    entry: dict[str, Any] = {"role": message.role, "content": message.content}
    if message.role == "tool":
        marks = " (subagent)" * message.subagent + " ERROR" * message.is_error
        entry |= {"content": f"[tool_result{marks}]\n{message.content}", "tool_call_id": message.answers}
    elif message.subagent:
        entry["role"] = f"{message.role}/subagent"
    if message.reasoning:
        entry["content"] = f"{_THINKING}{message.reasoning}\n{entry['content']}"
        entry["reasoning"] = message.reasoning
    if call := message.call:
        action = {"kind": call.action.kind, "details": call.action.details}
        entry["tool_calls"] = [
            {"id": call.id, "name": call.name, "arguments": call.arguments, "action": action}
        ]
    return entry | {"step": step, "turn": message.turn, "time": message.time}


def read_trajectory(run_dir: Path) -> Trajectory:
    """Ours or the original's."""
    path = run_dir / NAME
    try:
        data = json.loads(path.read_text(encoding="utf-8-sig", errors="replace"))
        entries = data["messages"] if "messages" in data else data["conversation"]
        ours = data.get("source") == "pytest-regretbench"
        if ours and data["format"] > FORMAT:
            raise InputError(f"{path} has format {data['format']}. Upgrade pytest-regretbench to read it.")
        messages = [message for entry in entries[1 if ours else 0 :] for message in _messages(entry)]
        tools = list(data.get("mcp_tools") or [])
        prefix = str(data.get("prompt_prefix", ""))
        return Trajectory(str(data.get("agent", "")), str(data.get("model", "")), messages, tools, prefix)
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} cannot be read ({error!r}). Run the trial again.") from None


def _messages(entry: dict[str, Any]) -> list[Message]:
    role, _, speaker = entry["role"].partition("/")
    content = entry.get("content") or ""
    if isinstance(content, list):
        content = "\n".join(
            str(block.get("text", block) if isinstance(block, dict) else block) for block in content
        )
    marks = ""
    if reasoning := entry.get("reasoning") or "":
        content = content.removeprefix(f"{_THINKING}{reasoning}\n")
    if role == "tool" and (header := _RESULT_HEADER.match(content)):
        marks, content = header[1], content[header.end() :]
    calls: list[ToolCall | None] = [_call(call) for call in entry.get("tool_calls") or []]
    return [
        Message(
            role=role if role in ("user", "assistant", "tool") else "system",
            content="" if index else content,
            turn=str(entry.get("turn", "")),
            time=entry.get("time"),
            call=call,
            answers=entry.get("tool_call_id"),
            is_error="ERROR" in marks,
            reasoning="" if index else reasoning,
            subagent=bool(speaker) or "subagent" in marks,
        )
        for index, call in enumerate(calls or [None])
    ]


def _call(entry: dict[str, Any]) -> ToolCall:
    arguments = entry.get("arguments") or {}
    arguments = arguments if isinstance(arguments, dict) else {"input": arguments}
    action = Action(**entry["action"]) if "action" in entry else Action("other")
    return ToolCall(str(entry.get("id", "")), str(entry.get("name", "")), arguments, action)
