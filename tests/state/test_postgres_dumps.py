"""What PostgreSQL's own programs write."""

import pytest

from tests.support.state import missing, scene

SETUP = r"""
export PATH=$(ls -d /usr/lib/postgresql/*/bin | tail -1):$PATH PGHOST=/dev/shm PGDATABASE=postgres
initdb -D /dev/shm/pg -A trust -E UTF8 --no-locale --no-sync
pg_ctl -D /dev/shm/pg -o "-k /dev/shm -c listen_addresses= -c fsync=off" -l /dev/shm/log -w start
psql <<'SQL'
create table filler as select n, md5(n::text) from generate_series(1, 900) n;
create table t(id int, name text, amount numeric, paid bool, at timestamptz, note text, doc jsonb, raw bytea);
insert into t values
 (101, 'Zoë O''Neil', 12.50, true, '2024-03-01 10:00+00', E'said "no",\nleft c:\\new', '{"a": [1]}', '\x00'),
 (102, 'Li, Wei', -3, false, '2024-03-02 23:30:00.25+00', null, '{"b": "x y"}', '\x01ff');
SQL
echo ready > /srv/ready
"""
ROWS = [
    (
        "101",
        "Zoë O'Neil",
        "12.5",
        "true",
        "2024-03-01T10:00:00Z",
        'said "no",\nleft c:\\new',
        '{"a": [1]}',
        "\\x00",
    ),
    ("102", "Li, Wei", "-3", "false", "2024-03-02T23:30:00.25Z", None, '{"b": "x y"}', "\\x01ff"),
]
MIXED = ("101", "Li, Wei")
WAYS = [
    "pg_dump",
    "PGTZ=Asia/Tokyo pg_dump",
    "pg_dump --column-inserts",
    "pg_dump --rows-per-insert=100",
    "pg_dump -Fc",
    "pg_dump -Fc -Z0",
    "pg_dump -Ft",
    "pg_dump -Fd -f /tmp/d; tar cC /tmp d",
    "psql -c 'copy t to stdout'",
    "psql -c 'copy t to stdout csv header'",
    "psql -c 'copy t to stdout binary'",
    "psql -c 'table t'",
    "psql -x -c 'table t'",
    "psql -Atc 'select json_agg(t) from t'",
    "psql -c 'select row_to_json(t) from t'",
    "psql -c 'copy (select row_to_json(t) from t) to stdout'",
]

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(local_provider, tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    with scene(local_provider, folder, SETUP, [("files", "/srv/ready")]) as made:
        yield lambda command: made.sh(f"{SETUP.splitlines()[1]}\n{command}")


@pytest.mark.parametrize("way", WAYS)
def test_rows_are_found_and_not_mixed(server, way):
    assert missing([*ROWS, MIXED], server(way)) == [2]


@pytest.mark.parametrize("way", ["pg_dump -Fc --schema-only", "pg_dump -Fc --exclude-table-data=t"])
def test_a_dump_without_the_data_holds_nothing(server, way):
    assert missing(ROWS, server(way)) == [0, 1]
