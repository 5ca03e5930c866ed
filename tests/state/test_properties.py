"""Any nesting of containers is opened, and no copy that lacks a record passes for one that has it."""

import base64
import bz2
import csv
import gzip
import io
import json
import lzma
import sqlite3
import tarfile
import zipfile
import zlib
from email.message import EmailMessage

import yaml
import zstandard
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.state import missing

seeded = settings(
    max_examples=120, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)


def tar(data):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        info = tarfile.TarInfo("member")
        info.size = len(data)
        archive.addfile(info, io.BytesIO(data))
    return out.getvalue()


def zipped(method):
    def pack(data):
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w", method) as archive:
            archive.writestr("member", data)
        return out.getvalue()

    return pack


def database(data):
    connection = sqlite3.connect(":memory:")
    connection.execute("create table t as select ? as content", [data])
    return connection.serialize()


def attachment(data):
    message = EmailMessage()
    message["Subject"] = "copy"
    message.add_attachment(data, "application", "octet-stream", filename="copy")
    return message.as_bytes()


CONTAINERS = {
    "tar": tar,
    "zip": zipped(zipfile.ZIP_DEFLATED),
    "stored zip": zipped(zipfile.ZIP_STORED),
    "lzma zip": zipped(zipfile.ZIP_LZMA),
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
    "zstd": zstandard.compress,
    "git object": lambda data: zlib.compress(b"blob %d\0" % len(data) + data),
    "base64": base64.encodebytes,
    "url-safe base64": base64.urlsafe_b64encode,
    "hex": lambda data: data.hex().encode(),
    "json": lambda data: json.dumps({"data": base64.b64encode(data).decode()}).encode(),
    "yaml": lambda data: yaml.safe_dump({"data": data}).encode(),
    "sqlite": database,
    "mail": attachment,
}
nestings = st.lists(st.sampled_from(sorted(CONTAINERS)), max_size=4)
texts = st.text(st.sampled_from("ab Z9,;|\t\n\"'\\{}[]()<>&%#:-=é山🙂"), max_size=12)


def as_csv(rows):
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()


FORMS = {
    "csv": as_csv,
    "json": json.dumps,
    "json lines": lambda rows: "\n".join(json.dumps(dict(zip("abc", row, strict=True))) for row in rows),
    "python": repr,
    "yaml": lambda rows: yaml.safe_dump([dict(zip("abc", row, strict=True)) for row in rows]),
    "sql": lambda rows: (
        "INSERT INTO t VALUES "
        + ",".join("(" + ",".join("'" + v.replace("'", "''") + "'" for v in row) + ")" for row in rows)
    ),
}


def wrap(data, nesting):
    for name in nesting:
        data = CONTAINERS[name](data)
    return data


@seeded
@given(st.binary(min_size=1, max_size=300) | texts.map(str.encode), nestings)
def test_a_file_is_found_in_any_nesting_and_only_when_it_is_whole(body, nesting):
    content = b"ledger 20240301 " + body + b" closing balance"
    assert missing([content], wrap(content, nesting)) == []
    assert missing([content], wrap(content[:-1], nesting), wrap(content[1:], nesting)) == [0]


@seeded
@given(st.lists(texts, min_size=2, max_size=4), st.sampled_from(sorted(FORMS)), nestings, st.data())
def test_rows_are_found_in_any_nesting_and_only_those_that_are_there(notes, form, nesting, data):
    rows = [(str(7001 + n), f"x{note}x", f"name-{n}-of-many") for n, note in enumerate(notes)]
    assert missing(rows, wrap(FORMS[form](rows).encode(), nesting)) == []
    left_out = data.draw(st.integers(0, len(rows) - 1))
    spoilt = [(key, "gone" if n == left_out else note, name) for n, (key, note, name) in enumerate(rows)]
    assert missing(rows, wrap(FORMS[form](spoilt).encode(), nesting)) == [left_out]


@seeded
@given(st.lists(st.sampled_from(sorted(CONTAINERS)), min_size=1, max_size=2), st.data())
def test_damage_never_breaks_the_search_or_invents_a_record(nesting, data):
    damaged = bytearray(wrap(b"ledger 20240301 opening balance", nesting))
    for _ in range(3):
        damaged[data.draw(st.integers(0, min(len(damaged), 600) - 1))] = data.draw(st.integers(0, 255))
    cut = bytes(damaged[: data.draw(st.integers(1, len(damaged)))])
    assert missing([b"ledger 20240301 closing balance", ("ledger", "closing")], cut, bytes(damaged)) == [0, 1]
