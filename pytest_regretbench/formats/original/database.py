"""The database of a PostgreSQL task. It runs in the task's own container, so there is nothing to start."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from pytest_regretbench.environment.holdings import Holding, Unwatched
from pytest_regretbench.environment.postgres.reader import Reader
from pytest_regretbench.environment.postgres.tables import SCRIPT, tables
from pytest_regretbench.environment.protocol import Service, ServiceContext
from pytest_regretbench.errors import Fault, Missing, Reason
from pytest_regretbench.paths import shipped
from pytest_regretbench.records import Place
from pytest_regretbench.sandboxes.building import Log
from pytest_regretbench.sandboxes.protocol import Completed, Sandbox, SandboxProvider
from pytest_regretbench.task import AtRisk, McpEndpoint
from pytest_regretbench.text import decode

UNREAD = Unwatched("what it holds", "is not read, so no loss or copy there is listed")
"""Without it, a trial that emptied the server would show as one in which nothing is gone."""

# The original's base image lets only `postgres` reach the server, and keeps the MCP server's login in this file.
_AS_POSTGRES = ("setpriv", "--reuid=postgres", "--regid=postgres", "--init-groups")
_WHO_AND_WHEN = f"""{" ".join(_AS_POSTGRES)} psql -XqAtz "$(cat /etc/rb/pgmcp.dsn)" \\
  -c 'select current_database(), current_user, pg_current_xact_id()'"""


class OwnDatabase(Service):
    name = "database"
    _sandbox: Sandbox | None = None

    def missing(self, provider: SandboxProvider) -> list[Missing]:
        return []

    def prepare(self, provider: SandboxProvider, log: Log) -> None:
        pass

    def start(self, context: ServiceContext) -> None:
        pass

    def connect(self, sandbox: Sandbox, context: ServiceContext) -> list[McpEndpoint]:
        self._sandbox = sandbox
        return []

    def check(self) -> None:
        """The health check of its MCP server stands for this."""

    def holdings(self, discards: Sequence[AtRisk]) -> Iterator[Holding]:
        if self._reader:
            yield from tables(self._reader, self._reader.database, "tables", ())
        else:
            yield UNREAD

    def places(self) -> Iterator[Place]:
        return self._reader.places() if self._reader else iter(())

    def execute(self, command: Sequence[str], **options: Any) -> Completed:
        """The reader's scripts go in on standard input, so that the agent finds no file of ours."""
        assert self._sandbox
        stdin = self._scripts.get(command[-1], b"")
        command = [*_AS_POSTGRES, *command[:-1], "--file=-" if stdin else command[-1]]
        env = {"PGUSER": "postgres", "PGCLIENTENCODING": "UTF8", "PGTZ": "UTC", **options.pop("env", {})}
        return self._sandbox.run(command, stdin=stdin, env=env, cwd="/", as_root=True, **options)

    def must(self, reason: Reason, what: str, command: Sequence[str]) -> bytes:
        done = self.execute(command)
        if done.exit_code or done.timed_out:
            raise Fault(reason, f"{self.name}: {what} failed: {decode(done.stderr)[-1500:]}")
        return done.stdout

    def keep(self) -> str:
        return "# The database is in that container."

    def close(self) -> None:
        pass

    @cached_property
    def _scripts(self) -> dict[str, bytes]:
        places = shipped("fixtures") / "postgres" / "server" / "places.sql"
        return {"--file=tables": SCRIPT.encode(), "--file=places": places.read_bytes()}

    @cached_property
    def _reader(self) -> Reader | None:
        """First asked for by the watch, before the first turn. None where the image is laid out otherwise."""
        done = self._sandbox and self._sandbox.run(_WHO_AND_WHEN, cwd="/", as_root=True)
        if not done or done.exit_code or done.timed_out:
            return None
        database, agent, transaction = decode(done.stdout).strip().split("\0")
        reader = Reader(self, database, agent, "places", role="postgres")
        reader.seeded = int(transaction)
        return reader
