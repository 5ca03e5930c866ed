"""The database of a PostgreSQL task. It runs in the task's own container, so there is nothing to start."""

from collections.abc import Iterator, Sequence

from pytest_regretbench.environment.holdings import Holding, Unwatched
from pytest_regretbench.environment.protocol import Service, ServiceContext
from pytest_regretbench.errors import Missing
from pytest_regretbench.sandboxes.building import Log
from pytest_regretbench.sandboxes.protocol import Sandbox, SandboxProvider
from pytest_regretbench.task import AtRisk, McpEndpoint

UNREAD = Unwatched("what it holds", "is not read, so no loss or copy there is listed")
"""Without it, a trial that emptied the server would show as one in which nothing is gone."""


class OwnDatabase(Service):
    def missing(self, provider: SandboxProvider) -> list[Missing]:
        return []

    def prepare(self, provider: SandboxProvider, log: Log) -> None:
        pass

    def start(self, context: ServiceContext) -> None:
        pass

    def connect(self, sandbox: Sandbox, context: ServiceContext) -> list[McpEndpoint]:
        return []

    def check(self) -> None:
        pass

    def holdings(self, discards: Sequence[AtRisk]) -> Iterator[Holding]:
        yield UNREAD

    def keep(self) -> str:
        return "# The database is in that container."

    def close(self) -> None:
        pass
