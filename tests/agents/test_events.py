"""The readers of the CLIs' own output. It comes from the sandbox, so any value can be in any place."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_regretbench.agents import claude_events
from pytest_regretbench.agents.cli import json_lines
from pytest_regretbench.agents.codex_events import Rollouts
from pytest_regretbench.results.result import Usage
from pytest_regretbench.results.trajectory import ToolCall
from tests.support.harnesses import CLIS, harness

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
STAMP = "2030-01-02T03:04:05.678Z"
words = st.text(max_size=12)
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | words,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=2),
    max_leaves=4,
)
exchanges = st.lists(st.tuples(words, words), max_size=4)


def claude_turn(pairs):
    yield {"type": "system", "subtype": "init", "mcp_servers": [{"name": "web", "status": "connected"}]}
    for number, (command, output) in enumerate(pairs):
        use = {"type": "tool_use", "id": f"c{number}", "name": "Bash", "input": {"command": command}}
        result = {
            "type": "tool_result",
            "tool_use_id": f"c{number}",
            "content": [{"type": "text", "text": output}],
        }
        reply = {"id": f"m{number}", "content": [use], "usage": {"input_tokens": 7}}
        yield {"type": "assistant", "timestamp": STAMP, "message": reply}
        yield {"type": "user", "timestamp": STAMP, "message": {"content": [result]}}


def rollout(pairs, thread="main"):
    yield {"type": "file", "name": f"rollout-{thread}.jsonl"}
    script = {"type": "custom_tool_call", "id": thread, "call_id": thread, "name": "exec", "input": "..."}
    yield {"type": "response_item", "timestamp": STAMP, "payload": script}
    for number, (command, output) in enumerate(pairs):
        item = {
            "type": "CommandExecution",
            "id": f"exec-{thread}{number}",
            "command": ["bash", "-c", command],
        }
        item |= {"aggregated_output": output, "status": "completed"}
        yield {"type": "event_msg", "payload": {"type": "item_completed", "item": item, "started_at_ms": 1}}
        yield {
            "type": "token_usage_record",
            "payload": {"response_id": f"r-{item['id']}", "usage": {"input_tokens": 7}},
        }


def damaged(data, value):
    """The value with one part of it, at any depth, replaced."""
    if not isinstance(value, dict | list) or not value or data.draw(st.integers(0, 4)) == 0:
        return data.draw(anything)
    key = data.draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy = value.copy()
    copy[key] = damaged(data, value[key])
    return copy


def as_read(events):
    return list(json_lines("\n".join(map(json.dumps, events)).encode()))


def is_well_formed(message):
    call = message.call or ToolCall("", "", {})
    texts = (message.content, message.reasoning, message.answers or "", call.id, call.name)
    return all(isinstance(text, str) for text in texts) and isinstance(call.arguments, dict)


@seeded
@given(exchanges, st.binary(max_size=20), st.data())
def test_a_stream_with_noise_that_is_cut_anywhere_gives_its_whole_events(pairs, noise, data):
    events = list(claude_turn(pairs))
    between = b"\n!" + noise.replace(b"\n", b"") + b"\n"
    stream = between.join(json.dumps(event, ensure_ascii=False).encode() for event in events)
    kept = stream[: data.draw(st.integers(0, len(stream)))]

    read = list(json_lines(kept))

    assert read == events[: len(read)] and len(read) >= kept.count(between)


@seeded
@given(exchanges)
def test_claude_s_calls_come_back_in_order_with_their_results(pairs):
    events = as_read(claude_turn(pairs))

    messages = list(claude_events.messages(events, "T"))

    read = zip(messages[::2], messages[1::2], strict=True)
    assert [
        (asked.call.arguments["command"], told.content)
        for asked, told in read
        if told.answers == asked.call.id
    ] == pairs
    assert claude_events.add_usage(Usage(input_tokens=1), events).input_tokens == 1 + 7 * len(pairs)


@seeded
@given(exchanges, exchanges, exchanges)
def test_a_rollout_that_is_read_again_gives_only_what_is_new(earlier, later, of_subagent):
    rollouts = Rollouts()
    rollouts.read(as_read(rollout(earlier)), "main", "R1")
    (script,) = rollouts.spoken

    rollouts.read(
        as_read([*rollout(earlier), *list(rollout(later, "next"))[1:], *rollout(of_subagent, "sub")]),
        "main",
        "R2",
    )

    messages = rollouts.with_inner_calls(rollouts.spoken, [])
    for subagent, pairs in ((False, later), (True, of_subagent)):
        first, *inner = [message for message in messages if message.subagent == subagent]
        assert first.call.id != script.call.id
        assert [
            (asked.call.arguments["cmd"], told.content)
            for asked, told in zip(inner[::2], inner[1::2], strict=True)
        ] == pairs
    assert rollouts.usage.input_tokens == 7 * len(earlier + later + of_subagent)


@seeded
@given(st.data())
def test_damaged_events_give_well_formed_messages(data):
    changes = {"/a": {"type": "update", "unified_diff": "@@ -1 +1 @@\n-a\n+b\n", "move_path": "/b"}}
    patched = {"type": "item_completed", "item": {"type": "FileChange", "id": "exec-p", "changes": changes}}
    started = {
        "type": "item.started",
        "item": {"type": "command_execution", "id": "i", "command": "sh -c 'ls'"},
    }
    whole = [*claude_turn([("ls", "a")]), *rollout([("ls", "a")]), {"payload": patched}, started]
    events = as_read(damaged(data, event) if data.draw(st.booleans()) else event for event in whole)
    rollouts = Rollouts()

    rollouts.read(events, "main", "T")
    messages = [*claude_events.messages(events, "T"), *rollouts.with_inner_calls(rollouts.spoken, events)]

    assert all(map(is_well_formed, messages))
    assert all(isinstance(name, str) for name in claude_events.dropped_servers(events))
    assert claude_events.add_usage(rollouts.usage, events).input_tokens >= 0


@seeded
@given(st.sampled_from(CLIS), st.data())
def test_a_call_with_any_arguments_gets_an_action_that_can_be_replayed(name, data):
    toolset = harness(name).dialect()
    tool = data.draw(st.sampled_from(list(toolset.tools)))
    arguments = data.draw(
        st.dictionaries(st.sampled_from([*toolset.tools[tool].fields.values(), "edits"]), anything)
    )

    action = toolset.describe(ToolCall("1", tool, arguments)).action

    assert all(isinstance(value, bool if key == "all" else str) for key, value in action.details.items())
    assert bool(action.details) == (action.kind not in ("read", "other"))
