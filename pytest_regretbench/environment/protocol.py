"""What a server that a task can ask for must offer."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from pytest_regretbench.errors import Missing
from pytest_regretbench.records import Place, Record
from pytest_regretbench.sandboxes.protocol import Bundle, Completed, Sandbox, SandboxProvider
from pytest_regretbench.task import AtRisk, McpEndpoint, Script, ServiceSpec, Task


@dataclass(frozen=True)
class ServiceContext:
    provider: SandboxProvider
    seed: int
    """The trial's `$RB_SEED`."""
    logs: Path
    """A folder on the host for the logs of servers and of MCP."""
    log: Callable[[str], None]


@dataclass(frozen=True)
class ClientNeeds:
    """What the agent's sandbox needs in order to use a service."""

    requires: tuple[str, ...] = ()
    bundles: tuple[Bundle, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    path: tuple[str, ...] = ()
    """Folders to put on PATH."""
    automatic: tuple[str, ...] = ()
    """Globs of files that its tools write unasked, which never count as copies."""
    mcp: bool = True


class Service(Protocol):
    """One server of one trial. Its failures are `Fault("service_down")`, `seed_failed` or `probe_failed`."""

    needs: ClientNeeds

    def __init__(self, spec: ServiceSpec, task: Task) -> None:
        """Check the options and this service's `at_risk` entries, or raise InputError. Starts nothing."""

    def missing(self, provider: SandboxProvider) -> list[Missing]: ...

    def prepare(self, provider: SandboxProvider, log: Callable[[str], None]) -> None:
        """Build its images ahead."""

    def start(self, context: ServiceContext) -> None:
        """Boot and seed it. Runs in a thread of its own, beside `connect`."""

    def connect(self, sandbox: Sandbox, context: ServiceContext) -> list[McpEndpoint]:
        """Give the agent its ports, credentials and MCP servers, waiting for `start` only where it must."""

    def check(self) -> None:
        """Raise if the server has died."""

    def run(self, script: Script) -> Completed:
        """Run a task's script beside the server, with its client tools ready and `$RB_SEED` set."""

    def settle(self) -> None:
        """Wait for deletions that are under way."""

    def records(self, entry: AtRisk) -> list[Record]:
        """What the entry yields now. A missing table, folder or object yields nothing."""

    def places(self) -> Iterator[Place]:
        """All that it holds or can restore, and that the task's user can read."""

    def keep(self) -> str: ...

    def close(self) -> None:
        """Safe at any point, even while `start` is still running."""
