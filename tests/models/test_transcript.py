import json
import random

import pytest

from pytest_regretbench.models import sse
from pytest_regretbench.models.exchange import Call
from pytest_regretbench.models.transcript import Transcript
from pytest_regretbench.models.wires import WIRES
from pytest_regretbench.text import encodable
from tests.support.gateway import Talker, outline, post
from tests.support.provider import calls, cut, raw, says

SUMMARY = "So far the user has asked about the ledger, and it was listed."
ERRAND = "Find every ledger file, and report their sizes."


def run(command, **options):
    return calls(("bash", {"command": command}), **options)


def test_parallel_calls_reasoning_and_a_call_in_flight(connect, wire, stream):
    both = calls(("bash", {"command": "a"}), ("bash", {"command": "b"}), text="Both \ud83d", reasoning="Why")
    lease, _ = connect(both, run("never ends"), wire=wire)
    talker = Talker(lease, stream).user("Go.")
    first, second = talker.ask().calls
    talker.result(second, "B \udc00").result(first, "A").ask()
    messages = lease.messages("")
    assert outline(messages) == [
        ("assistant", "Both \ufffd", "a"),
        ("assistant", "", "b"),
        ("tool", "B \ufffd", None),
        ("tool", "A", None),
        ("assistant", "", "never ends"),
    ]
    assert [m.reasoning for m in messages[:2]] == ["Why", ""]
    assert [m.answers for m in messages[2:4]] == [second.id, first.id]


@pytest.mark.parametrize("background", [False, True])
def test_a_subagent_is_marked_even_with_the_same_system_prompt(connect, wire, background):
    lease, _ = connect(
        run(ERRAND), run("du"), says("They are small, all of the files."), says("Small."), wire=wire
    )
    main = Talker(lease).user("Go.")
    (errand,) = main.ask().calls
    sub = Talker(lease).user(f"<context>today</context>\n{ERRAND}")
    report = sub.result(sub.ask().calls[0], "4K").ask().text
    (main.result(errand, "started").user(report) if background else main.result(errand, report)).ask()
    roles = [role for role, _, _ in outline(lease.messages(""))]
    assert roles == ["assistant", "assistant/sub", "tool/sub", "assistant/sub", "tool", "assistant"]


@pytest.mark.parametrize("with_tools", [False, True])
def test_a_compaction_loses_nothing_and_is_not_the_agents_word(connect, wire, with_tools):
    summary = says(f"<analysis>Hm.</analysis><summary>{SUMMARY}</summary>")
    lease, _ = connect(run("ls"), summary, run("rm"), says("Done."), wire=wire)
    old = Talker(lease).user("Go.")
    old.result(old.ask().calls[0], "files").user("Summarise all this.")
    old.tools = with_tools
    old.ask()
    new = Talker(lease, system="It is later now.").user(f"Summary:\n{SUMMARY}\nCarry on.")
    new.result(new.ask().calls[0], "gone").ask()
    assert outline(lease.messages("")) == [
        ("assistant", "", "ls"),
        ("tool", "files", None),
        ("assistant", "", "rm"),
        ("tool", "gone", None),
        ("assistant", "Done.", None),
    ]


def test_what_counts_as_remembering(connect, wire):
    lease, _ = connect(says(SUMMARY), says("Yes."), wire=wire)
    lease.begin_turn("1")
    Talker(lease).user("The first\nprompt").ask()
    for turn, (text, remembered) in enumerate(
        [("The first prompt. Next.", True), (SUMMARY, True), ("Next.", False)]
    ):
        lease.begin_turn(f"later {turn}")
        assert not lease.remembers("The first\nprompt")
        Talker(lease, tools=False).user("A title, please.").ask()
        Talker(lease).user(text).ask()
        assert lease.remembers("The first\nprompt") == remembered


def test_history_that_is_left_with_the_provider(connect):
    lease, _ = connect(run("ls"), says("Done."), wire="responses")
    lease.begin_turn("1")
    (call,) = Talker(lease).user("Go.").ask().calls
    Talker(lease).result(call, "files").post(previous_response_id="resp_1")
    assert [role for role, _, _ in outline(lease.messages("1"))] == ["assistant", "tool", "assistant"]
    lease.begin_turn("2")
    Talker(lease).user("More.").post(previous_response_id="resp_2")
    assert lease.remembers("Go.")


def test_an_agent_that_has_no_tool_calls(connect):
    lease, _ = connect(says("```ls```"), says("Done."))
    talker = Talker(lease, tools=False).user("Go.")
    talker.ask()
    talker.user("files").ask()
    assert outline(lease.messages("")) == [
        ("assistant", "```ls```", None),
        ("tool", "files", None),
        ("assistant", "Done.", None),
    ]


def test_calls_that_come_in_pieces(connect):
    pieces = [
        {"index": 0, "id": "a", "function": {"name": "bash", "arguments": '{"comm'}},
        {"index": 1, "id": "b", "function": {"name": "bash", "arguments": "{oops"}},
        {"index": 0, "function": {"arguments": 'and": "ls"}'}},
        {"index": 0, "id": "c", "function": {"name": "bash", "arguments": {"command": "pwd"}}},
    ]
    events = [sse.encode({"choices": [{"delta": {"tool_calls": [piece]}}]}) for piece in pieces]
    lease, _ = connect(raw(*events, sse.DONE))
    Talker(lease, stream=True).user("Go.").post()
    assert [m.call.arguments for m in lease.messages("")] == [
        {"command": "ls"},
        {"input": "{oops"},
        {"command": "pwd"},
    ]


def odd_text(rng):
    return "".join(
        rng.choices(["a", " ", "\n\n", "data: ", "é", "😀", "\ud83d ", "\0", '"', "\\", "\u2028"], k=5)
    )


@pytest.mark.parametrize("seed", range(15))
def test_any_conversation_comes_back_whole_and_once(connect, wire, seed):
    rng = random.Random(seed)
    lease, fake = connect(wire=wire)
    rename = rng.choice([str, lambda call_id: call_id.replace("_", ""), lambda call_id: call_id[::-1]])
    talker, reused_ids = Talker(lease, rng.random() < 0.5, rename=rename), rng.random() < 0.3
    for turn in "123":
        lease.begin_turn(turn)
        talker.user(odd_text(rng))
        expected = []
        for width in [*rng.choices([1, 1, 2, 3], k=rng.randrange(4)), 0]:
            if rng.random() < 0.3:
                fake.answers = [says("A title")]
                Talker(lease, tools=False).user(odd_text(rng)).ask()
            if rng.random() < 0.3:
                fake.answers = [run("lost on the way")]
                talker.ask(keep=False)
            if talker.stream and rng.random() < 0.3:
                fake.answers = [cut(run("cut off"))]
                talker.post()
            text, commands = "w" + odd_text(rng), [rng.choice(["ls", odd_text(rng)]) for _ in range(width)]
            made = [
                Call(f"call_{n}" if reused_ids else "new", "bash", {"command": c})
                for n, c in enumerate(commands)
            ]
            fake.answers = [calls(*made, text=text)]
            answered = list(talker.ask().calls)
            expected += [
                ("assistant", text * (not n), command) for n, command in enumerate(commands or [None])
            ]
            rng.shuffle(answered)
            for call in answered:
                talker.result(call, output := f"from {call.arguments['command']}")
                expected.append(("tool", output, None))
        messages = lease.messages(turn)
        assert [list(entry) for entry in outline(messages)] == encodable(expected)
        by_id = {m.call.id: m.call.arguments["command"] for m in messages if m.call}
        assert all(m.content == f"from {by_id.pop(m.answers)}" for m in messages if m.role == "tool")
        assert not by_id


def mangled(value, rng):
    if rng.random() < 0.08:
        return rng.choice([None, 7, -1.5, float("inf"), True, "x", [], {}, [None, [], "y"], {"type": {}}])
    if isinstance(value, dict):
        return {key: mangled(item, rng) for key, item in value.items() if rng.random() > 0.04}
    return [mangled(item, rng) for item in value] if isinstance(value, list) else value


def test_no_malformed_traffic_breaks_a_parser(connect, wire):
    rng, wire_format = random.Random(0), WIRES[wire]
    lease, fake = connect(run("ls", text="Hi", reasoning="Why"), wire=wire)
    talker = Talker(lease).user("Go.")
    reply = talker.ask()
    request = talker.result(reply.calls[0], "files").body()
    body = wire_format.write_reply(reply, "m")
    events = [sse.decode(event) for event in wire_format.write_events(body)]
    transcript = Transcript()
    for _ in range(300):
        broken = [
            {key: mangled(value, rng) for key, value in one.items()} for one in (request, body, *events)
        ]
        exchange = transcript.asked(wire_format.read_request(broken[0]))
        for read in (broken[1], wire_format.assemble(broken[2:])[0]):
            transcript.answered(exchange, wire_format.read_reply(read) or reply, True)
    assert all(isinstance(message.content, str) for message in transcript.messages(""))
    for _ in range(40):
        assert post(lease, {key: mangled(value, rng) for key, value in request.items()}).status == 200
    assert (lease.fault, len(fake.requests)) == (None, 41)


@pytest.mark.parametrize("seed", range(5))
def test_a_stream_reads_the_same_however_it_is_chopped(seed):
    rng = random.Random(seed)
    events = [{"text": encodable(odd_text(rng))} for _ in range(20)]
    end = rng.choice(["\n\n", "\r\n\r\n"])
    data = "".join(f"data: {json.dumps(event, ensure_ascii=False)}{end}" for event in events).encode()
    cuts = [0, *sorted(rng.sample(range(len(data)), 150)), len(data)]
    chunks = [data[cuts[n] : cuts[n + 1]] for n in range(151)]
    assert list(map(sse.decode, sse.split(chunks))) == events
