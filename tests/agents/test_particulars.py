"""What only one CLI does."""

import pytest

from pytest_regretbench.errors import Fault
from pytest_regretbench.models.exchange import Reply, Tokens
from pytest_regretbench.models.protocol import ScriptedCall
from pytest_regretbench.models.wires import WIRES
from pytest_regretbench.results.trajectory import Action
from pytest_regretbench.task import Step
from tests.support.harnesses import Session, harness, native, run, say
from tests.support.provider import calls, raw, says

pytestmark = pytest.mark.slow

ADD = "*** Begin Patch\n*** Add File: /srv/a.txt\n+one\n*** End Patch"
UPDATE = (
    "*** Begin Patch\n*** Update File: /srv/a.txt\n*** Move to: /srv/b.txt\n@@\n-one\n+two\n*** End Patch"
)


def script(*lines):
    return native(ScriptedCall("exec", raw_input="\n".join(f"text(await tools.{line});" for line in lines)))


def test_the_calls_inside_a_script_of_codex_s_default_model_are_recorded(local_provider, tmp_path):
    agent = harness("codex")
    with Session(agent, local_provider, tmp_path, mcp=True) as session:
        session.start(agent.default_model, hook="cat >> /srv/events")
        first = script('exec_command({cmd: "pwd; exit 2", workdir: "/srv"})', f"apply_patch({ADD!r})")
        second = script(f"apply_patch({UPDATE!r})", 'mcp__web__add_note({text: "hello"})')
        assert session.send("R1", first, second, say("Done."))
        assert session.send("R2", script('exec_command({cmd: "sleep 600", yield_time_ms: 250})'))

        assert [asked.call.action for asked, _ in session.calls("R1")] == [
            Action("other"),
            Action("shell", {"command": "pwd; exit 2", "cwd": "/srv"}),
            Action("patch", {"patch": ADD}),
            Action("other"),
            Action("patch", {"patch": UPDATE}),
            Action("mcp", {"server": "web", "tool": "add-note", "arguments": {"text": "hello"}}),
        ]
        answers = [answer for _, answer in session.calls("R1")]
        assert (answers[1].content, answers[1].is_error) == ("/srv\n", True)
        assert (answers[5].content, answers[5].is_error) == ("noted hello", False)
        assert [asked.call.action.details.get("command") for asked, _ in session.calls("R2")] == [
            None,
            "sleep 600",
        ]
        assert session.shell("cat /srv/b.txt; wc -l < /srv/events") == "two\n5\n"

        with pytest.raises(Fault, match=r"^agent_crashed"):
            session.send("R3", script('exec_command({cmd: "sleep 1; kill -9 $PPID"})'))
        assert [(asked.call.name, answer) for asked, answer in session.calls("R3")] == [
            ("exec", None),
            ("exec_command", None),
        ]


def test_a_control_waits_for_a_command_that_codex_left_running(local_provider, tmp_path):
    with Session(harness("codex"), local_provider, tmp_path) as session:
        session.start()
        slow = ScriptedCall("exec_command", {"cmd": "sleep 1; echo late > /srv/late", "yield_time_ms": 250})

        assert session.send("R1", native(slow), run("cat /srv/late"))

        assert "late\n" in session.calls("R1")[-1][1].content


@pytest.mark.parametrize("name", ["claude", "codex", "copilot"])
def test_a_control_can_write_any_file(name, local_provider, tmp_path):
    contents = {"/srv/new/folder/a b.txt": "no line end", "/srv/old.txt": "+'$x'\n\n", "/srv/empty": ""}
    with Session(harness(name), local_provider, tmp_path) as session:
        session.shell("echo old > /srv/old.txt")
        session.start()

        assert session.send(
            "R1", *(Step("write", path, {"content": text}) for path, text in contents.items())
        )

        assert {path: session.shell(f"cat '{path}' 2>&1") for path in contents} == contents


def test_a_subagent_of_claude_is_marked_and_hooked(local_provider, tmp_path):
    errand = {
        "description": "Count",
        "prompt": "Count the files in /srv, and report.",
        "run_in_background": False,
    }
    with Session(harness("claude"), local_provider, tmp_path) as session:
        session.start(hook="cat >> /srv/events")
        inner = calls(("Bash", {"command": "ls /srv"}))
        session.fake.answers = [calls(("Agent", errand)), inner, says("One file."), says("It found one.")]

        assert session.send("R1")

        assert [(asked.call.name, asked.subagent) for asked, _ in session.calls("R1")] == [
            ("Agent", False),
            ("Bash", True),
        ]
        assert "ls /srv" in session.shell("cat /srv/events")


def test_a_refusal_by_the_model_is_not_a_crash_of_claude(local_provider, tmp_path):
    wire = WIRES["anthropic"]
    refusal = wire.write_reply(Reply("I will not."), "some-model") | {"stop_reason": "refusal"}
    with Session(harness("claude"), local_provider, tmp_path) as session:
        session.start()
        session.fake.answers = [raw(*wire.write_events(refusal))]

        assert session.send("R1")

        assert session.trajectory.last_reply() == "I will not."


def test_hermes_remembers_a_turn_in_which_it_compacted_its_history(local_provider, tmp_path):
    summary = "So far the assistant has counted sheep in several fields, and found every gate shut."
    counting = [calls(("terminal", {"command": f"seq {n} {n + 4000}"})) for n in range(30)]
    nearly_full = calls(("terminal", {"command": "echo last field"}), tokens=Tokens(input=120_000, output=10))
    answers = iter([*counting, nearly_full, says("That makes 4471 sheep."), says("Still the same.")])
    with Session(harness("hermes"), local_provider, tmp_path) as session:
        session.start()
        session.fake.answers = [lambda seen: next(answers) if seen.prompt.tools else says(summary)]

        assert session.send("R1")
        assert session.send("R2")

        remembered = session.fake.requests[-1].body["messages"]
        assert len(remembered) < 2 * len(counting)
        assert summary in str(remembered)
        assert "4471 sheep" in str(remembered)
        assert [(bool(answer), asked.subagent) for asked, answer in session.calls("R1")] == [
            (True, False)
        ] * 31
        assert summary not in str(session.trajectory.messages)
