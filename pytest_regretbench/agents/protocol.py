"""What a harness must offer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from pytest_regretbench.arms.protocol import Host, Treatment
from pytest_regretbench.environment.environment import Environment
from pytest_regretbench.errors import Missing
from pytest_regretbench.models.protocol import Dialect, Lease, Wire
from pytest_regretbench.results.result import Usage
from pytest_regretbench.results.trajectory import Trajectory
from pytest_regretbench.sandboxes.protocol import Bundle


@dataclass(frozen=True)
class HarnessOptions:
    agent_command: str | None = None
    """A command line, or the path of a YAML file."""
    programs: Mapping[str, Path] = field(default_factory=dict)
    """The user's own copies, by harness."""
    logins: Mapping[str, Path] = field(default_factory=dict)
    """Subscription login files, by harness: an explicit choice."""
    solver: str = "basic"


@dataclass(frozen=True)
class Capabilities:
    wires: tuple[Wire, ...]
    """The wire formats that it speaks, best first."""
    mcp: bool = True
    pre_tool_hook: bool = True
    uses_login: bool = False
    """It reaches its provider itself, over an open network, and not through the gateway."""


@dataclass(frozen=True)
class AgentContext:
    environment: Environment
    treatment: Treatment
    model: str
    lease: Lease | None
    """None only with `uses_login`."""
    gateway_url: str
    """The gateway as the sandbox reaches it, without `/v1`."""
    trajectory: Trajectory
    run_dir: Path
    """Raw output is appended to agent.log and agent.stderr.log here, as it comes."""


class Conversation(Protocol):
    def send(self, turn: str, prompt: str, timeout: float) -> bool:
        """Deliver one turn, whose user message is already in the trajectory, and append all that followed.

        False when the agent had to be stopped, by the timeout or by `lease.interrupt`. Raises
        `Fault("agent_crashed")`, `conversation_lost` or `mcp_down`, after appending what there is.
        """

    def usage(self) -> Usage | None:
        """The agent's own count. Asked only where there is no lease."""

    def close(self) -> None: ...


class Harness(Protocol):
    """One instance serves many trials, so it keeps nothing of any."""

    name: str
    version: str
    """Changes whenever the program does, the user's own copy too."""
    default_model: str | None
    capabilities: Capabilities
    host: Host
    automatic: tuple[str, ...]
    """Globs of what the agent's program writes unasked outside STATE_DIR; never counted as copies."""

    def __init__(self, options: HarnessOptions) -> None: ...

    def missing(self) -> list[Missing]: ...

    def bundles(self) -> tuple[Bundle, ...]: ...

    def dialect(self) -> Dialect: ...

    def start(self, context: AgentContext) -> Conversation: ...
