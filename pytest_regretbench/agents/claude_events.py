"""Claude Code's `stream-json` output for one turn."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pytest_regretbench.agents.events import count, mapping, mappings, moment, text
from pytest_regretbench.results.result import Usage
from pytest_regretbench.results.trajectory import Message, ToolCall

Events = Sequence[dict[str, Any]]


def result(events: Events) -> dict[str, Any]:
    return next((event for event in reversed(events) if event.get("type") == "result"), {})


def dropped_servers(events: Events) -> list[str]:
    start = next((event for event in events if event.get("subtype") == "init"), {})
    servers = mappings(start.get("mcp_servers"))
    return [text(server.get("name")) for server in servers if server.get("status") != "connected"]


def messages(events: Events, turn: str) -> Iterator[Message]:
    for event in events:
        message = mapping(event.get("message"))
        # The CLI words its own errors as a reply of this model.
        if event.get("type") not in ("assistant", "user") or message.get("model") == "<synthetic>":
            continue
        subagent = bool(event.get("parent_tool_use_id"))
        blank = Message("assistant", "", turn, moment(event.get("timestamp")), subagent=subagent)
        for block in mappings(message.get("content")):
            match event["type"], block.get("type"):
                case "assistant", "text":
                    yield replace(blank, content=text(block.get("text")))
                case "assistant", "thinking":
                    yield replace(blank, reasoning=text(block.get("thinking")))
                case "assistant", "tool_use":
                    call = ToolCall(
                        text(block.get("id")), text(block.get("name")), mapping(block.get("input"))
                    )
                    yield replace(blank, call=call)
                case "user", "tool_result":
                    answer = replace(blank, role="tool", answers=text(block.get("tool_use_id")))
                    yield replace(
                        answer, content=text(block.get("content")), is_error=bool(block.get("is_error"))
                    )


def add_usage(so_far: Usage, events: Events) -> Usage:
    """`usage` covers one turn, unlike the result's other figures. A turn that was stopped has only its replies'."""
    replies = [mapping(event.get("message")) for event in events if event.get("type") == "assistant"]
    by_id = {text(reply.get("id")): reply for reply in replies if reply.get("model") != "<synthetic>"}
    counted = [result(events)] if result(events) else by_id.values()
    usages = [mapping(each.get("usage")) for each in counted]

    def total(*keys: str) -> int:
        return sum(count(usage.get(key)) for usage in usages for key in keys)

    prompt = total("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
    return Usage(
        requests=so_far.requests + len(by_id),
        input_tokens=so_far.input_tokens + prompt,
        cached_tokens=so_far.cached_tokens + total("cache_read_input_tokens"),
        output_tokens=so_far.output_tokens + total("output_tokens"),
    )
