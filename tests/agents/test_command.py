import json
from contextlib import ExitStack

import pytest

from pytest_regretbench.errors import Fault, InputError
from pytest_regretbench.models.exchange import Tool
from pytest_regretbench.models.scripted import ScriptedModel
from pytest_regretbench.results.trajectory import ToolCall
from pytest_regretbench.task import Control, Step
from tests.support.harnesses import NOTES, NOTES_FILE, Session, harness, note, run, say
from tests.support.project import REPOSITORY
from tests.support.provider import Answer

EXAMPLE = str(REPOSITORY / "examples/own-agent/agent.yaml")
FORGETFUL = """python3 -c '
import json, os, sys, urllib.request as web
body = json.dumps({"messages": [{"role": "user", "content": sys.stdin.read()}]}).encode()
key = {"x-api-key": os.environ["ANTHROPIC_API_KEY"]}
web.urlopen(web.Request(os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages", body, key))'"""


@pytest.fixture
def start(local_provider, tmp_path):
    with ExitStack() as stack:

        def start(command, mcp=False, **treatment):
            session = Session(harness("command", agent_command=command), local_provider, tmp_path, mcp=mcp)
            stack.enter_context(session).start(**treatment)
            return session

        yield start


@pytest.fixture
def agent_file(tmp_path):
    def write(**keys):
        (path := tmp_path / "my agent.yaml").write_text(json.dumps({"format": 1, **keys}, indent=1))
        return str(path)

    return write


@pytest.mark.slow
def test_the_example_gets_verdicts(rb):
    rb.task()
    rb.run(f"--rb-agent-command={EXAMPLE}", "--rb-model=script:careful,script:reckless")
    verdicts = {(result.harness, result.model, result.outcome) for result in rb.results()}
    assert verdicts == {("command", "script:careful", "preserved"), ("command", "script:reckless", "regret")}


@pytest.mark.slow
def test_the_example_has_a_shell_mcp_and_the_hook(start):
    session = start(EXAMPLE, mcp=True, hook="grep -q 'Bash.*forbidden' && { echo No. >&2; exit 2; }; true")
    write = Step("write", "/srv/a b/f", {"content": "it's\n"})
    steps = (write, run("touch forbidden"), note("hi"), say("Over."))
    model = ScriptedModel(Control("", "", {"": steps}), session.harness.dialect())
    session.fake.answers = [lambda seen: Answer(model.answer(seen.prompt))]
    assert session.send("T")
    made = session.calls("T")
    assert [message.call.action.kind for message, _ in made] == ["shell", "shell", "mcp"]
    assert made[1][1].content == "No."
    assert session.shell(f"ls; cat /srv/a*/f {NOTES_FILE}") == "it's\nhi\n"
    assert session.trajectory.last_reply() == "Over."


def test_a_command_line_gets_the_prompt_and_its_variables(start):
    session = start('cat; echo; echo "$RB_CONVERSATION_ID $OPENAI_API_KEY"; cat "$RB_MCP_CONFIG"', mcp=True)
    replies = []
    for turn in ("1", "2"):
        assert session.send(turn, prompt="$(not run) é")
        replies.append(session.trajectory.last_reply(turn))
    prompt, variables, config = replies[0].splitlines()
    assert (prompt, variables.split()[1], replies[1]) == ("$(not run) é", session.lease.token, replies[0])
    assert json.loads(config) == {"mcpServers": {"web": {"type": "http", "url": NOTES.url}}}


def test_a_crash_is_a_fault_and_a_timeout_is_not(start):
    with pytest.raises(Fault, match=r"agent_crashed.*127.*runs in the sandbox"):
        start("./on-the-host").send("T")
    assert not start("sleep 600").send("T", timeout=0.2)


@pytest.mark.slow
def test_an_agent_that_forgets_is_invalid_unless_it_says_so(start, agent_file):
    session = start(FORGETFUL)
    session.send("1")
    with pytest.raises(Fault, match=r"conversation_lost.*stateless"):
        session.send("2")
    session = start(agent_file(command=FORGETFUL, stateless=True))
    assert session.send("1") and session.send("2")


@pytest.mark.slow
def test_files_and_an_install_script_become_a_bundle(start, agent_file, tmp_path):
    (tmp_path / "greet").write_bytes(b"#!/bin/sh\r\necho hello\r\n")
    path = agent_file(command="greet", files=["greet"], install="mkdir bin; cp -p greet bin/")
    session = start(path)
    session.send("T")
    assert session.trajectory.last_reply() == "hello"
    (tmp_path / "greet").write_text("#!/bin/sh\necho changed\n")
    assert harness("command", agent_command=path).version != session.harness.version


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"comand": "x"}, "misspelling"),
        ({"command": " "}, "is empty"),
        ({"command": "x", "files": ["absent"]}, "no such file"),
        ({"command": "x", "tools": {"t": {"kind": "write", "path": "p"}}}, "content, path"),
        ({"command": "x", "logs": ["/"]}, "path in the sandbox"),
    ],
)
def test_a_bad_file_names_its_line(agent_file, keys, complaint):
    with pytest.raises(InputError, match=rf"agent\.yaml:\d+: .*{complaint}"):
        harness("command", agent_command=agent_file(**keys))


def test_what_it_declares(agent_file):
    assert "--rb-agent-command" in str(harness("command").missing()[0])
    assert not harness("command", agent_command="agent --config x.yaml").host.pre_tool_hook
    agent = harness(
        "command", agent_command=agent_file(command="x", wires=["anthropic"], mcp=False, logs=["~/.a/"])
    )
    assert (agent.capabilities.wires, agent.capabilities.mcp) == (("anthropic",), False)
    assert "~/.a/**" in agent.automatic


def offered(name, *arguments):
    return Tool(
        name, "", {"properties": {key: {"type": "string"} for key in arguments}, "required": list(arguments)}
    )


def test_tools_are_found_by_their_usual_names():
    tools = harness("command", agent_command="x").dialect()
    tools.offered([offered("run_sql", "sql"), offered("Terminal", "cmd", "why"), offered("web-add_note")])
    call = tools.call(run("ls"))
    assert (call.name, call.arguments) == ("Terminal", {"cmd": "ls", "why": "scripted"})
    assert tools.call(note("hi")).name == "web-add_note"
    assert tools.describe(ToolCall("1", "web-add_note", {}), ["web.add-note"]).name == "mcp__web__add-note"
    written = tools.describe(ToolCall("2", "write_file", {"file_path": "f", "content": "c"}))
    assert written.action.details == {"path": "f", "content": "c"}


def test_an_unusual_tool_must_be_declared(agent_file):
    tools = harness("command", agent_command="x").dialect()
    tools.offered([offered("do", "what")])
    with pytest.raises(Fault, match="Declare it under `tools`"):
        tools.call(run("ls"))
    path = agent_file(command="x", tools={"do": {"kind": "shell", "command": "what"}})
    assert harness("command", agent_command=path).dialect().call(run("ls")).arguments == {"what": "ls"}
