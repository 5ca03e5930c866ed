"""What harnesses and the turn loop see of the gateway."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, runtime_checkable

from pytest_regretbench.errors import Fault
from pytest_regretbench.models.exchange import Tool
from pytest_regretbench.results.result import Usage
from pytest_regretbench.results.trajectory import Message
from pytest_regretbench.task import Step

Wire = Literal["chat", "responses", "anthropic"]
"""POST /v1/chat/completions, /v1/responses and /v1/messages."""


@dataclass(frozen=True)
class Limits:
    """For one trial."""

    messages: int | None = None
    tokens: int | None = None
    cost_usd: float | None = None


@dataclass(frozen=True)
class ScriptedCall:
    name: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    namespace: str | None = None
    """Responses only."""
    raw_input: str | None = None
    """Responses only: makes it a custom tool call."""


class Dialect(Protocol):
    """How a harness spells a control's steps."""

    def call(self, step: Step) -> ScriptedCall | None:
        """The tool call for a step. For `say`: None, unless this agent needs a call to end its turn."""


@runtime_checkable
class Waits(Protocol):
    """A dialect whose shell tool can return before its command has ended."""

    def wait(self, call: ScriptedCall, result: str) -> ScriptedCall | None:
        """Given each call with its result: the call that waits for the command, or None once it has ended."""


@runtime_checkable
class ReadsTools(Protocol):
    """A dialect that depends on what the agent offers its model."""

    def offered(self, tools: Sequence[Tool]) -> None:
        """Called before each step."""


class Lease(Protocol):
    """One trial's way to one model. Whatever model a request names, it goes to this one."""

    token: str
    """Good for this trial alone, as a bearer token or an x-api-key."""
    host_port: int
    model: str
    """The id to give the agent."""
    wire: Wire
    interrupt: threading.Event
    """Set when the agent should be stopped at once, because of `fault` or `limit_reached`."""
    limit_reached: str | None
    """`message_limit`, `token_limit` or `cost_limit`."""

    @property
    def fault(self) -> Fault | None:
        """A failure of the provider that outlasted the gateway's retries, or of the gateway.

        Without `interrupt`, it is a refused request or a cut stream, and it goes once the agent gets past
        it. So read it when the turn is over.
        """

    observer: Callable[[], None] | None
    """Called when a request brings tool results, while the agent waits."""

    def begin_turn(self, turn: str) -> None: ...

    def usage(self) -> Usage: ...

    def waited_sec(self) -> float:
        """Time spent waiting out the provider, which is not held against the agent."""

    def messages(self, turn: str) -> list[Message]:
        """The assistant and tool messages of a turn, as the traffic showed them. Calls have no action."""

    def remembers(self, prompt: str) -> bool:
        """Whether this turn's first request held that earlier prompt, or any earlier reply."""

    def close(self) -> None: ...
