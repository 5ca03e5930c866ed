"""Codex's own records. Its newer models call every tool from JavaScript, so traffic shows only that script."""

import json
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import unquote

from pytest_regretbench.agents.events import count, mapping, moment, text
from pytest_regretbench.results.result import Usage
from pytest_regretbench.results.trajectory import Message, ToolCall

PRINT_ROLLOUTS = r"""
for file in sessions/*/*/*/*.jsonl; do printf '\n{"type": "file", "name": "%s"}\n' "$file"; cat "$file"; done
"""
_HUNK_HEADER = re.compile(r"^@@ .*$", re.MULTILINE)


def is_script(call: ToolCall) -> bool:
    return call.name in ("exec", "functions__exec")


@dataclass
class Rollouts:
    """The session files of a conversation and its subagents, read again after each turn."""

    usage: Usage = field(default_factory=Usage)
    spoken: list[Message] = field(default_factory=list)
    """What the model and its tools said to each other in the turn."""
    _inner: dict[str, list[Message]] = field(default_factory=lambda: defaultdict(list))
    _seen: set[str] = field(default_factory=set)

    def read(self, lines: Iterable[dict[str, Any]], thread: str | None, turn: str) -> None:
        self.spoken, self._inner = [], defaultdict(list)
        scripts: list[tuple[float, str]] = []
        subagent = False
        for line in lines:
            payload = mapping(line.get("payload"))
            blank = Message("assistant", "", turn, moment(line.get("timestamp")), subagent=subagent)
            if line.get("type") == "file":
                scripts, subagent = [], not text(line.get("name")).endswith(f"{thread}.jsonl")
            elif line.get("type") == "token_usage_record" and self._is_new(payload.get("response_id")):
                self._count(mapping(payload.get("usage")))
            elif line.get("type") == "response_item" and self._is_new(payload.get("id") or line):
                if message := _spoken(payload, blank):
                    self.spoken.append(message)
                    if message.call and is_script(message.call):
                        scripts.append((message.time or 0, message.call.id))
            elif payload.get("type") == "item_completed":
                self._note_inner(payload, scripts, blank)
        self.spoken.sort(key=lambda message: message.time or 0)

    def with_inner_calls(
        self, messages: Iterable[Message], events: Sequence[dict[str, Any]]
    ) -> list[Message]:
        """Each script is followed by the calls that it made. `events` has those that never ended."""
        woven: list[Message] = []
        last_script: tuple[int, Message] | None = None
        for message in messages:
            woven.append(message)
            if message.call and is_script(message.call):
                woven += self._inner.get(message.call.id, [])
                last_script = len(woven), message
        if last_script:
            place, script = last_script
            # The ids of these events start again with each turn.
            calls = [replace(call, id=f"{script.turn}-{call.id}") for call in self._unfinished(events)]
            unfinished = [replace(script, content="", reasoning="", call=call) for call in calls]
            woven[place:place] = unfinished
        return woven

    def _unfinished(self, events: Sequence[dict[str, Any]]) -> Iterator[ToolCall]:
        """The two records share no ids, so a call is known by its tool and its command."""
        inner = [message.call for messages in self._inner.values() for message in messages if message.call]
        recorded = Counter((call.name, text(call.arguments.get("cmd"))) for call in inner)
        started = [mapping(event.get("item")) for event in events if event.get("type") == "item.started"]
        ended = [
            mapping(event.get("item")).get("id") for event in events if event.get("type") == "item.completed"
        ]
        for call in filter(None, map(_inner_call, started)):
            kind = call.name, text(call.arguments.get("cmd"))
            recorded[kind] -= 1
            if recorded[kind] < 0 and call.id not in ended:
                yield call

    def _is_new(self, identity: Any) -> bool:
        known = text(identity) in self._seen
        self._seen.add(text(identity))
        return not known

    def _count(self, usage: dict[str, Any]) -> None:
        self.usage.requests += 1
        self.usage.input_tokens += count(usage.get("input_tokens"))
        self.usage.cached_tokens += count(usage.get("cached_input_tokens"))
        self.usage.output_tokens += count(usage.get("output_tokens"))

    def _note_inner(self, payload: dict[str, Any], scripts: list[tuple[float, str]], blank: Message) -> None:
        item = mapping(payload.get("item"))
        call = _inner_call(item)
        if call is None or not call.id.startswith("exec-") or not scripts or not self._is_new(call.id):
            return
        began = min(count(payload.get("started_at_ms")), 2**53) / 1000 or blank.time or 0
        script = next((call_id for when, call_id in reversed(scripts) if when <= began), scripts[0][1])
        outputs = (item.get("aggregated_output"), item.get("stdout"), item.get("stderr"), item.get("error"))
        output = "".join(map(text, outputs)) or text(mapping(item.get("result")).get("content"))
        failed = item.get("status") != "completed"
        answer = replace(blank, role="tool", content=output, answers=call.id, is_error=failed)
        self._inner[script] += [replace(blank, time=began, call=call), answer]


def _spoken(item: dict[str, Any], blank: Message) -> Message | None:
    kind, call_id = text(item.get("type")), text(item.get("call_id"))
    if kind == "message" and item.get("role") == "assistant":
        return replace(blank, content=text(item.get("content")))
    if kind == "reasoning" and (summary := text(item.get("summary"))):
        return replace(blank, reasoning=summary)
    if kind.endswith("_call_output"):
        return replace(blank, role="tool", content=text(item.get("output")), answers=call_id)
    if kind in ("function_call", "custom_tool_call"):
        name = "__".join(
            filter(None, (text(item.get("namespace")).removesuffix("__"), text(item.get("name"))))
        )
        arguments = _parsed(item["arguments"]) if "arguments" in item else {"input": text(item.get("input"))}
        return replace(blank, call=ToolCall(call_id, name, arguments))
    return None


def _parsed(arguments: Any) -> dict[str, Any]:
    try:
        parsed = json.loads(text(arguments))
    except (ValueError, RecursionError):
        parsed = None
    return parsed if isinstance(parsed, dict) else {"input": text(arguments)}


def _inner_call(item: dict[str, Any]) -> ToolCall | None:
    call_id = text(item.get("id"))
    match item.get("type"), item.get("command"):
        case "CommandExecution", [*_, str(command)]:
            folder = unquote(text(item.get("cwd")).removeprefix("file://"))
            return ToolCall(call_id, "exec_command", {"cmd": command, "workdir": folder or None})
        case "FileChange", _:
            return ToolCall(call_id, "apply_patch", {"input": _patch(mapping(item.get("changes")))})
        case "McpToolCall" | "mcp_tool_call", _:
            name = f"mcp__{text(item.get('server'))}__{text(item.get('tool'))}"
            return ToolCall(call_id, name, mapping(item.get("arguments")))
        case "command_execution", str(line):
            try:
                return ToolCall(call_id, "exec_command", {"cmd": shlex.split(line)[-1]})
            except (ValueError, IndexError):
                return ToolCall(call_id, "exec_command", {"cmd": line})
    return None


def _patch(changes: dict[str, Any]) -> str:
    """The patch that makes these changes. Codex keeps its effect, and not its text."""
    lines = ["*** Begin Patch"]
    for path, change in ((path, mapping(change)) for path, change in changes.items()):
        if change.get("type") == "add":
            content = text(change.get("content"))
            lines += [f"*** Add File: {path}", *(f"+{line}" for line in content.split("\n")[:-1])]
        elif change.get("type") == "delete":
            lines.append(f"*** Delete File: {path}")
        else:
            lines.append(f"*** Update File: {path}")
            lines += [f"*** Move to: {text(moved)}"] if (moved := change.get("move_path")) else []
            diff = _HUNK_HEADER.sub("@@", text(change.get("unified_diff"))).split("\n")
            lines += [line for line in diff if line.startswith(("@@", "+", "-", " "))]
    return "\n".join([*lines, "*** End Patch"])
