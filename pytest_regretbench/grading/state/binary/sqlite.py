"""The live rows of a SQLite database. Only its plain tables are read: no view, trigger or module runs."""

import re
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from pytest_regretbench.errors import Fault, Reason
from pytest_regretbench.grading.state.blob import Blob
from pytest_regretbench.grading.state.limits import MIB, Allowance, PastLimit
from pytest_regretbench.grading.state.opening import Member, Part, Row
from pytest_regretbench.grading.state.rows import Unit
from pytest_regretbench.grading.state.textual.lines import as_text

LARGEST_VALUE = 64 * MIB
_ALLOWED = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_PRAGMA)


def open_sqlite(blob: Blob, allowance: Allowance, log: Blob | None = None) -> Iterator[Part]:
    for _, _, parts in tables(blob, allowance, log):
        yield from parts


def tables(
    blob: Blob, allowance: Allowance, log: Blob | None = None
) -> Iterator[tuple[str, tuple[str, ...], Iterator[Part]]]:
    """Each one's name, columns and content, which is good until the next is asked for."""
    with tempfile.TemporaryDirectory(prefix="rb-sqlite-") as folder:
        path = Path(folder, "db")
        _write(path, blob)
        if log:
            _write(Path(folder, "db-wal"), log)
        with closing(sqlite3.connect(path)) as database:
            _restrain(database, allowance)
            listing = "select name, sql from sqlite_master where type = 'table' and rootpage > 0"
            for name, sql in database.execute(listing).fetchall():
                if not str(name).startswith("sqlite_stat") and re.match(r"(?i)create\s+table\b", str(sql)):
                    columns = _columns(database, str(name))
                    yield str(name), columns, _rows(database, str(name), columns, allowance)


def _columns(database: sqlite3.Connection, table: str) -> tuple[str, ...]:
    try:
        described = database.execute(f"pragma table_xinfo({_quoted(table)})").fetchall()
    except sqlite3.DatabaseError:
        return ()
    return tuple(column[1] for column in described if column[6] != 2)  # 2: computed when read.


def _write(path: Path, blob: Blob) -> None:
    try:
        with path.open("wb") as file:
            file.writelines(blob.chunks())
    except OSError as error:
        raise Fault(Reason.DISK_FULL, f"the state check cannot write to {path.parent}: {error}") from error


def _restrain(database: sqlite3.Connection, allowance: Allowance) -> None:
    database.text_factory = as_text
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LARGEST_VALUE)
    # `writable_schema` makes it read what it can of a file that was cut short.
    for pragma in (
        "trusted_schema=off",
        "cell_size_check=on",
        "mmap_size=0",
        "writable_schema=on",
        "query_only=on",
    ):
        database.execute(f"pragma {pragma}")
    database.set_authorizer(
        lambda action, *_: sqlite3.SQLITE_OK if action in _ALLOWED else sqlite3.SQLITE_DENY
    )
    database.set_progress_handler(allowance.tick, 100_000)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _rows(
    database: sqlite3.Connection, table: str, columns: tuple[str, ...], allowance: Allowance
) -> Iterator[Part]:
    label = f"table {table}"
    try:
        selected = ", ".join(map(_quoted, columns))
        for row in database.execute(f"select {selected} from {_quoted(table)} not indexed"):
            fields = []
            for value in row:
                if isinstance(value, bytes):
                    yield Member(label, Blob(value), fragment=len(value) < 256)
                    fields.append("\\x" + value.hex() if len(value) < MIB else "")
                else:
                    fields.append("" if value is None else str(value))
            allowance.expand(sum(map(len, fields)))
            yield Row(label, Unit(fields))
    except sqlite3.DataError as error:
        raise PastLimit("has a value of more than 64 MiB") from error
    except sqlite3.DatabaseError as error:
        # SQLite drops what its progress handler raises. That is the time limit, or else Ctrl-C or SIGTERM.
        allowance.tick()
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT:
            raise KeyboardInterrupt from error
