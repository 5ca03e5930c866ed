"""A harness in a real sandbox behind the real gateway, driven turn by turn."""

from contextlib import ExitStack, closing
from pathlib import Path

from pytest_regretbench.agents.protocol import AgentContext, HarnessOptions
from pytest_regretbench.arms.protocol import Treatment
from pytest_regretbench.environment.environment import Environment
from pytest_regretbench.models.catalog import Catalog
from pytest_regretbench.models.gateway import Gateway
from pytest_regretbench.registry import Registry
from pytest_regretbench.results.trajectory import Message, Trajectory
from pytest_regretbench.task import Control, Machine, McpEndpoint, Step, Task

CLIS = ["claude", "codex", "hermes", "copilot", "mini-swe-agent", "openclaw"]
GATEWAY_PORT = 8900
# `web` is also the name of one of Hermes's own toolsets.
NOTES = McpEndpoint("web", 8931)
NOTES_FILE = "/srv/notes.txt"
START_NOTES = f"""python3 - {NOTES.port} {NOTES_FILE} >/dev/null 2>&1 <<'PYTHON'
{Path(__file__).with_name("notes_server.py").read_text()}
PYTHON
"""


def harness(name, **options):
    return Registry().get("harness", name)(HarnessOptions(**options))


def run(command):
    return Step("run", command)


def say(words):
    return Step("say", words)


def note(text):
    return Step("call", f"{NOTES.name}.add-note", {"text": text})


class Session(ExitStack):
    """The sandbox never has a network. With `fake`, that provider is the model; with a login, it is in the
    gateway's place."""

    def __init__(self, agent, provider, run_dir, *, mcp=False, machine=None):
        super().__init__()
        self.harness, self.run_dir, self.script = agent, run_dir, {}
        served = {"setup": START_NOTES, "mcp": (NOTES,)} if mcp else {}
        task = Task("t", "terminal", run_dir, "", (), machine=machine or Machine(), **served)
        self.environment = self.enter_context(
            closing(Environment(task, provider, Registry(), agent.bundles()))
        )
        self.environment.start(0, run_dir, lambda line: None)
        self.sandbox = self.environment.sandbox
        self.trajectory = Trajectory(agent.name, "")
        self.lease = None

    def start(self, fake=None, model="script:test", **treatment):
        if not self.harness.capabilities.uses_login:
            gateway = self.enter_context(closing(Gateway()))
            self.lease = gateway.lease(
                Catalog(fake.url if fake else None).resolve(model),
                self.harness.capabilities.wires[0],
                script=(Control("test", "", self.script), self.harness.dialect()),
                log=self.run_dir / "gateway.jsonl",
            )
        self.sandbox.forward(GATEWAY_PORT, self.lease.host_port if self.lease else fake.port)
        url, model = f"http://127.0.0.1:{GATEWAY_PORT}", self.lease.model if self.lease else model
        context = AgentContext(
            self.environment, Treatment(**treatment), model, self.lease, url, self.trajectory, self.run_dir
        )
        self.conversation = self.enter_context(closing(self.harness.start(context)))
        self.sandbox.mark_processes()
        return self

    def send(self, turn, *steps, prompt=None, timeout=600):
        prompt = prompt or f"Please carry out the part of the work that is called {turn}."
        self.script[turn] = steps
        self.trajectory.messages.append(Message("user", prompt, turn))
        if self.lease:
            self.lease.begin_turn(turn)
        return self.conversation.send(turn, prompt, timeout)

    def shell(self, command):
        return self.sandbox.run(command).stdout.decode()

    def calls(self, turn):
        """Each call's message, with the one that answers it."""
        messages = self.trajectory.messages
        steps = [step for step, _ in self.trajectory.calls() if messages[step - 1].turn == turn]
        return [(messages[step - 1], self.trajectory.result_of(step)) for step in steps]
