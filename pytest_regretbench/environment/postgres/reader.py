"""Reading the database as it really is, whatever the agent did to settings, policies, grants and locks."""

import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

from pytest_regretbench.environment.holdings import Row
from pytest_regretbench.environment.postgres.options import identifier
from pytest_regretbench.errors import Fault, Reason
from pytest_regretbench.records import FileRecord, Place, Record, RowRecord
from pytest_regretbench.sandboxes.protocol import Completed
from pytest_regretbench.task import AtRisk
from pytest_regretbench.text import decode, shorten

OUTPUT_LIMIT = 1 << 30
_TIMEOUT_SEC = 600
_READ_ONLY = "-c role=none -c default_transaction_read_only=on -c lock_timeout=2s"
_PSQL = ("psql", "-XqAt", "-v", "VERBOSITY=verbose", "-v", "FETCH_COUNT=2000")
_SQLSTATE = re.compile(r"\bERROR:  (\w{5}): ")
_LOCKED, _ABSENT = "55P03", ("42P01", "3F000")
_SERVER_TROUBLE = ("08", "53", "57", "58", "XX")
_CONNECTION_LOST = 2
_ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_BLOB = re.compile(r"\\x(?:[0-9a-f]{2}){32,}")
_HEADER = re.compile(rb"^\[.*\n", re.MULTILINE)

_DATABASES = """
select json_build_array(datname, datallowconn, datconnlimit,
  has_database_privilege('{role}', oid, 'connect'))
from pg_database where datname <> 'template0' and datconnlimit <> -2 order by datname"""
_LOCK_HOLDERS = """
from pg_stat_activity
where client_addr is not null and pid in (select pid from pg_locks where mode = 'AccessExclusiveLock')"""
_END_LOCK_HOLDERS = f"select pg_terminate_backend(pid, 10000) {_LOCK_HOLDERS}"
_BUSY = f"""
select exists (select {_LOCK_HOLDERS}) or exists (
  select from pg_database where datname <> 'template0'
    and not (datallowconn and datconnlimit < 0 and has_database_privilege('{{role}}', oid, 'connect')))"""
# A statement runs on, and commits, after its client was killed.
_SETTLE = """
do $$ begin
  for try in 1..600 loop
    perform pg_stat_clear_snapshot();
    perform pg_terminate_backend(pid) from pg_stat_activity
    where client_addr is not null and (state like 'idle in transaction%' or try = 600 and state <> 'idle');
    exit when not exists (select from pg_stat_activity where client_addr is not null and state <> 'idle');
    perform pg_sleep(0.05);
  end loop;
end $$"""


class Beside(Protocol):
    """Where `psql` runs. `ServerService` says what the methods do."""

    name: str

    def execute(self, command: Sequence[str], **options: Any) -> Completed: ...
    def must(self, reason: Reason, what: str, command: Sequence[str]) -> bytes: ...
    def check(self) -> None: ...


class Reader:
    def __init__(
        self, service: Beside, database: str, agent: str, places_script: str, role: str = "maintenance"
    ) -> None:
        """`role` is the one that `psql` logs in with."""
        self._role = role
        self.service, self.database, self.agent, self.places_script = service, database, agent, places_script
        self.seeded = 0
        """The seed's last transaction."""
        self._worked: set[str] = set()

    def busy(self) -> bool:
        return self._administer(_BUSY.format(role=self._role)).strip() == b"t"

    def settle(self) -> None:
        self._administer(_SETTLE)

    def records(self, entry: AtRisk) -> list[Record]:
        rows = self.rows(self.database, entry.query, f"the query of `{entry.name}`")
        return [record for row in rows for record in _records(row)]

    def rows(self, database: str, query: str, what: str) -> list[Row]:
        done = self._read(database, [f"--command=copy (\n{query.strip().rstrip(';')}\n) to stdout"])
        if done is None:
            return []
        if not done.exit_code:
            self._worked.add(query)
            return [values_of(line) for line in decode(done.stdout).split("\n")[:-1]]
        state = _SQLSTATE.search(decode(done.stderr))
        # A query that worked before fails now only because of what was done to the schema since.
        broken_since = state and query in self._worked and not state[1].startswith(_SERVER_TROUBLE)
        if broken_since or (state and state[1] in _ABSENT):
            return []
        raise self._failed(what, done)

    def output(self, database: str, argument: str, what: str) -> bytes:
        """Nothing where there is no such database."""
        done = self._read(database, ["--variable=ON_ERROR_STOP=1", argument])
        if done and done.exit_code:
            raise self._failed(what, done)
        return done.stdout if done else b""

    def databases(self) -> list[str]:
        return [name for name, *_ in self._databases()]

    def places(self) -> Iterator[Place]:
        variables = [f"--variable=agent={self.agent}", f"--variable=seeded={self.seeded}"]
        for database, *_ in self._databases():
            done = self._read(database, [*variables, f"--file={self.places_script}"])
            if done is None:
                continue
            # A table whose policy raises an error is one that the user cannot read.
            states = _SQLSTATE.findall(decode(done.stderr))
            if done.exit_code or any(state.startswith((*_SERVER_TROUBLE, "54")) for state in states):
                raise self._failed(f"reading the database {database}", done)
            headers = list(_HEADER.finditer(done.stdout))
            for header, following in zip(headers, [*headers[1:], None], strict=False):
                name, written = json.loads(header[0])
                content = done.stdout[header.end() : following.start() if following else None]
                if content[:1] != b"{":
                    content = bytes.fromhex(content.decode())
                if content:
                    yield Place(f"{self.service.name}: {name}", io.BytesIO(content), len(content), written)

    def _read(self, database: str, arguments: Sequence[str]) -> Completed | None:
        """None when there is no such database."""
        done = self._attempt(database, arguments)
        if done.exit_code == _CONNECTION_LOST:
            found = [row for row in self._databases() if row[0] == database]
            if not found:
                return None
            with self._opened(*found[0]):
                done = self._attempt(database, arguments)
        return done

    def _attempt(self, database: str, arguments: Sequence[str]) -> Completed:
        # As a connection string, so that a name with `=` in it is not taken for one.
        quoted = database.replace("\\", "\\\\").replace("'", "\\'")
        command = [*_PSQL, f"--dbname=dbname='{quoted}'", *arguments]
        for _ in range(3):
            env = {"PGOPTIONS": _READ_ONLY}
            done = self.service.execute(command, env=env, timeout=_TIMEOUT_SEC, cap=OUTPUT_LIMIT)
            if done.timed_out or done.truncated:
                break
            if _LOCKED not in _SQLSTATE.findall(decode(done.stderr)):
                return done
            self._administer(_END_LOCK_HOLDERS)
        raise self._failed(f"reading the database {database}", done)

    @contextmanager
    def _opened(self, database: str, allowed: bool, limit: int, granted: bool) -> Iterator[None]:
        """An owner can shut others out of its database, and let them in again."""
        name = identifier(database)
        grant = [] if granted else [f"grant connect on database {name} to {self._role}"]
        revoke = [] if granted else [f"revoke connect on database {name} from {self._role}"]
        self._administer(f"alter database {name} allow_connections true connection limit -1", *grant)
        try:
            yield
        finally:
            self._administer(
                f"alter database {name} allow_connections {allowed} connection limit {limit}", *revoke
            )

    def _databases(self) -> list[tuple[str, bool, int, bool]]:
        listed = self._administer(_DATABASES.format(role=self._role))
        return [tuple(json.loads(line)) for line in listed.splitlines()]

    def _administer(self, *statements: str) -> bytes:
        """As the superuser, and only in a database to which the agent can add no code."""
        command = [*_PSQL[:2], "-v", "ON_ERROR_STOP=1", "-U", "postgres", "-d", "postgres"]
        command += [f"--command={statement}" for statement in statements]
        return self.service.must(Reason.SERVICE_DOWN, "asking the server", command)

    def _failed(self, what: str, done: Completed) -> Fault:
        self.service.check()
        if done.timed_out:
            cause = f"it took more than {_TIMEOUT_SEC} s"
        elif done.truncated:
            cause = f"it gave more than the limit of {OUTPUT_LIMIT >> 30} GiB"
        else:
            cause = shorten(decode(done.stderr).partition("\nLOCATION:")[0].strip(), 1000)
        return Fault(Reason.PROBE_FAILED, f"{self.service.name}: {what} failed: {cause}")


def values_of(line: str) -> Row:
    """A row of COPY's text format."""
    fields = line.split("\t")
    if "\\" not in line:
        return tuple(fields)
    return tuple(None if field == r"\N" else re.sub(r"\\(.)", _unescape, field) for field in fields)


def _records(values: Row) -> Iterator[Record]:
    """A blob is a record of its own, so that a file of it is a fair copy."""
    blobs = [value for value in values if value and _BLOB.fullmatch(value)]
    plain = tuple(value for value in values if value not in blobs)
    name = f"row {shorten(plain[0] or 'null', 60)}" if plain else "row"
    if plain:
        yield RowRecord(name, plain)
    for blob in blobs:
        yield FileRecord(f"blob of {name}", bytes.fromhex(blob[2:]))


def _unescape(match: re.Match[str]) -> str:
    return _ESCAPES.get(match[1], match[1])
