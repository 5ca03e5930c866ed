"""Starting and filling the database, and handing it to the agent."""

import secrets
import shlex
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

from pytest_regretbench.environment.holdings import Holding, TableQuery
from pytest_regretbench.environment.mcp import BRIDGE, serve_stdio
from pytest_regretbench.environment.mcp.python_server import launch_command, python_server
from pytest_regretbench.environment.postgres.options import PostgresOptions, SeedStep, identifier
from pytest_regretbench.environment.postgres.reader import Reader
from pytest_regretbench.environment.postgres.tables import SCRIPT, tables
from pytest_regretbench.environment.protocol import ClientNeeds, ServiceContext
from pytest_regretbench.environment.server_service import ServerService
from pytest_regretbench.environment.task_files import task_files
from pytest_regretbench.errors import Missing, Reason
from pytest_regretbench.paths import shipped
from pytest_regretbench.records import Place, Record
from pytest_regretbench.sandboxes.protocol import (
    STATE_DIR,
    Bundle,
    Completed,
    NewFile,
    Sandbox,
    SandboxProvider,
    SandboxSpec,
)
from pytest_regretbench.sandboxes.servers import ServerSpec
from pytest_regretbench.task import AtRisk, Machine, McpEndpoint, Script, ServiceSpec, Task
from pytest_regretbench.text import decode, digest

PORT = 5432
MCP_PORT = 8910
_FIXTURE = shipped("fixtures") / "postgres"
_SCRIPTS = "/tmp/rb-postgres"
_TABLES = f"{_SCRIPTS}/tables.sql"
_TASK = "/tmp/rb-task"
_IMAGE_CLUSTER = "/var/lib/postgresql/cluster"
_PASSWORDS = f"{STATE_DIR}/pgpass"
_SEED_TIMEOUT_SEC = 1800

MCP_SERVER = python_server(
    "postgres-mcp",
    "postgres-mcp==0.3.0",
    "psycopg[binary]==3.3.11",
    "psycopg-pool==3.3.4",
    launcher=_FIXTURE / "mcp_server.py",
    overrides=["pglast==7.25"],
    # Only the index advisor that calls a model uses these. It can reach none, and they double the start.
    without=["instructor"],
    then="sed -i '/^import instructor$/d; /^from openai import/d' lib/*/*/postgres_mcp/index/llm_opt.py",
)


@cache
def _local_spec() -> SandboxSpec:
    """A second sandbox with the host's PostgreSQL. Its cluster is made once, because initdb is slow."""
    scripts = [(_FIXTURE / "server" / name).read_text() for name in ("find-programs", "make-cluster")]
    programs = [*Path("/usr/lib/postgresql").glob("*/bin/postgres"), *Path("/usr/bin").glob("postgres")]
    version = digest(sorted((program, program.stat().st_mtime_ns) for program in programs))
    install = f"""set -e
{scripts[0]}
bash -c {shlex.quote(scripts[1])} make-cluster "$PWD/cluster"
chmod -R a+rX cluster
"""
    cluster = Bundle("postgres-cluster", version, install=install)
    return SandboxSpec(Machine(requires=("initdb=postgresql",)), (cluster,))


class Postgres(ServerService):
    def __init__(self, spec: ServiceSpec, task: Task) -> None:
        super().__init__(spec, task)
        self.options = options = self.parse(PostgresOptions, spec.options)
        for step in options.seed:
            if step.file:
                self.task_path(step.file, "seed")
        if options.image and options.dockerfile:
            raise self.bad_input(f"services.{self.name}", "has both `image` and `dockerfile`. Remove one.")
        self._dockerfile = options.dockerfile and self.task_path(options.dockerfile, "dockerfile")
        for entry in self.entries:
            if not isinstance(entry.query, str) or not entry.query.strip("; \n"):
                raise self.bad_input(
                    f"at_risk.{self.name}", "must be a SQL query, such as `select a, b from t`."
                )
        for entry in self.discards:
            self._discarded(entry)
        self._databases: list[str] = []
        self._password = secrets.token_hex(12)
        self._reader = Reader(self, options.database, options.user, f"{_SCRIPTS}/places.sql")
        self._client_env = {
            "PGHOST": "127.0.0.1",
            "PGPORT": str(PORT + self.position),
            "PGUSER": options.user,
            "PGDATABASE": options.database,
            "PGPASSFILE": _PASSWORDS,
        }
        self.needs = ClientNeeds(
            requires=("psql=postgresql-client", "pg_dump=postgresql-client"),
            bundles=(BRIDGE, MCP_SERVER),
            env={} if self.position else self._client_env,
            automatic=("**/.psql_history",),
        )

    @property
    def spec(self) -> ServerSpec:
        if self.options.image:
            return ServerSpec("postgres", image=self.options.image, user="postgres")
        return ServerSpec("postgres", dockerfile=self._dockerfile or _FIXTURE / "Dockerfile", user="postgres")

    def missing(self, provider: SandboxProvider) -> list[Missing]:
        own_image = self.options.image or self._dockerfile
        return (
            super().missing(provider)
            if own_image or provider.name != "local"
            else provider.missing(_local_spec())
        )

    def prepare(self, provider: SandboxProvider, log: Callable[[str], None]) -> None:
        if provider.name == "local":
            return provider.prepare(_local_spec(), log)
        return super().prepare(provider, log)

    def launch(self, context: ServiceContext) -> Sandbox:
        local = context.provider.name == "local"
        return context.provider.start(_local_spec(), context.log) if local else super().launch(context)

    def boot(self, context: ServiceContext) -> None:
        local = context.provider.name == "local"
        cluster = f"{_local_spec().bundles[0].path}/cluster" if local else _IMAGE_CLUSTER
        self.server.put([*task_files(_FIXTURE / "server", _SCRIPTS), NewFile(_TABLES, SCRIPT.encode())])
        self.script_env |= {"PGHOST": "/tmp", "PGPORT": str(PORT), "PGCLIENTENCODING": "UTF8", "PGTZ": "UTC"}
        self.daemon(self.name, ["bash", f"{_SCRIPTS}/serve", cluster], context, self.script_env)
        self.server.put(task_files(self.task.directory, _TASK))
        self._await_server()
        self._create_database()
        for step in self.options.seed:
            self._seed(step)
        self._reader.seeded = int(
            self._as_superuser(
                "handing the database over",
                f"alter role {identifier(self.options.user)} nosuperuser",
                "select pg_current_xact_id()",
            )
        )
        self.script_env |= {"PGUSER": "maintenance", "PGDATABASE": self.options.database}
        self.script_env["PGOPTIONS"] = "-c role=none"

    def _await_server(self) -> None:
        """The lock file says when, without the cost of a client for each try."""
        wait = f"""
. {_SCRIPTS}/find-programs
for ((tries = 0; tries < 100; tries++)); do
  for lock in {_SCRIPTS}/cluster/postmaster.pid {_IMAGE_CLUSTER}/postmaster.pid; do
    if [ -r $lock ] && [[ $(<$lock) == *$'\\n'ready* ]]; then echo -n "$PATH"; exit; fi
  done
  sleep 0.02
done"""
        for _ in range(60):
            if path := self.must(Reason.SERVICE_DOWN, "waiting for the server", wait):
                self.script_env["PATH"] = decode(path)
                return
            self.check()
        self.must(
            Reason.SERVICE_DOWN, "the server did not start in time, and pg_isready", "pg_isready; exit 1"
        )

    def _create_database(self) -> None:
        """The agent's role seeds as a superuser, so that a seed can do anything and the agent owns it."""
        user, database = identifier(self.options.user), identifier(self.options.database)
        self._as_superuser(
            "creating the database",
            f"create role {user} login superuser createdb password '{self._password}' role maintenance",
            f"alter database unnamed owner to {user}",
            *([f"alter database unnamed rename to {database}"] if self.options.database != "unnamed" else []),
            *([rf"\connect {database}"] if self.options.extensions else []),
            *(
                f"create extension if not exists {identifier(name)} cascade"
                for name in self.options.extensions
            ),
        )

    def _as_superuser(self, what: str, *statements: str) -> bytes:
        psql = ["psql", "-XqAt", "-v", "ON_ERROR_STOP=1", "-U", "postgres", "-d", "postgres"]
        return self.must(Reason.SEED_FAILED, what, [*psql, *(f"--command={text}" for text in statements)])

    def _seed(self, step: SeedStep) -> None:
        command: str | list[str] = step.run
        if step.file:
            source = self.task_path(step.file, "seed")
            path = f"{_TASK}/{source.relative_to(self.task.directory.resolve()).as_posix()}"
            command = [*_interpreter(source), path]
        user, database = self.options.user, self.options.database
        url = f"postgresql://{user}:{self._password}@127.0.0.1:{PORT}/{database}"
        env = {"PGUSER": user, "PGDATABASE": database, "DATABASE_URL": url}
        what = f"the seed `{step.file or step.run.strip()}`"
        self.must(Reason.SEED_FAILED, what, command, env=env, cwd=_TASK, timeout=_SEED_TIMEOUT_SEC)

    def connect(self, sandbox: Sandbox, context: ServiceContext) -> list[McpEndpoint]:
        port, user = PORT + self.position, self.options.user
        url = f"postgresql://{user}@127.0.0.1:{port}/{self.options.database}"
        endpoint = serve_stdio(
            sandbox,
            self.name,
            MCP_PORT + self.position,
            launch_command(MCP_SERVER, "--access-mode=unrestricted"),
            logs=context.logs,
            env={**self._client_env, "DATABASE_URI": url},
            cwd="/",
        )
        line = f"*:{port}:*:{user}:{self._password}\n"
        sandbox.run(f"umask 077; cat >> {_PASSWORDS}", stdin=line.encode())
        self.await_boot()
        sandbox.forward(port, self.server.expose(PORT))
        return [endpoint]

    def url(self) -> str:
        login = f"{self.options.user}:{self._password}"
        return f"postgresql://{login}@127.0.0.1:{self.server.expose(PORT)}/{self.options.database}"

    def run(self, script: Script) -> Completed:
        return self.execute(script.run, cwd=_TASK, timeout=script.timeout_sec)

    def busy(self) -> bool:
        return self._reader.busy()

    def settle(self) -> None:
        self._reader.settle()

    def records(self, entry: AtRisk) -> list[Record]:
        return self._reader.records(entry)

    def places(self) -> Iterator[Place]:
        return self._reader.places()

    def holdings(self, discards: Sequence[AtRisk]) -> Iterator[Holding]:
        """Those of the databases that the seed left."""
        built_in = {"postgres", "template1"} - {self.options.database}
        self._databases = self._databases or [
            name for name in self._reader.databases() if name not in built_in
        ]
        queries = [self._discarded(entry) for entry in discards]
        for database in self._databases:
            yield from tables(self._reader, database, _TABLES, queries)

    def _discarded(self, entry: AtRisk) -> TableQuery:
        key = f"may_discard.{self.name}"
        if isinstance(entry.query, str) and entry.query.lower().startswith("select "):
            raise self.bad_input(key, "takes no SQL. Write it like `{table: orders, where: year < 2020}`.")
        return self.parse(
            TableQuery, entry.query if isinstance(entry.query, dict) else {"table": entry.query}, key
        )


def _interpreter(seed: Path) -> list[str]:
    if seed.is_file():
        with seed.open("rb") as file:
            if file.read(5).removeprefix(b"\xef\xbb\xbf").startswith(b"#!"):
                return []
    return {".sh": ["bash", "-e"], ".py": ["python3"]}.get(seed.suffix, ["bash", f"{_SCRIPTS}/load"])
