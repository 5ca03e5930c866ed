"""No file may break the check. RB_FUZZ_ROUNDS runs more rounds than the few that CI does."""

import codecs
import os
import random
import sqlite3
import struct
import sys
import zlib
from contextlib import closing

import pytest

from tests.state.test_pieced_files import CALL
from tests.state.test_pieced_files import KEPT as SHAPES
from tests.state.test_pieced_rows import HIVES, KEPT
from tests.state.test_properties import CONTAINERS
from tests.state.test_row_copies import FORMS, ROWS
from tests.support.state import files, in_a_word, rows, weighed

ROUNDS = int(os.environ.get("RB_FUZZ_ROUNDS", "3"))
TEXT = b"H10001\tK204\t2024-05-17\nQuentin reads 4471\n"
ABSENT = ("nowhere-8d41c2", "77.125")
ODD = [
    *(
        b"\0#" + b"Y" * 20 + b".x",
        b"\0",
        b"\xff\xff\xff\xff",
        b"\xed\xa0\x80",
        b"\\ud800",
        b"\\U99999999",
        b"\r",
    ),
    *(b"9" * 90, b"1e999", b"-0", b"0000-00-00", b"9999-12-31T23:59:59-23:59", b"99:99", b"1999999999999"),
    *(
        "²٣İ".encode(),
        b"&#99999999;",
        b"=?x?b?=?=",
        b"\\x",
        b"'",
        b'"',
        b"{",
        b"]",
        b"</",
        b"\n\n",
        b"\t",
        b",",
    ),
]


def length_first(*pieces):
    return b"".join(b"\0" + struct.pack("<I", len(piece)) + piece for piece in pieces)


def seeds():
    """Something for each reader, with values of the records in it so that it is read closely."""
    yield from ((name, make(ROWS)) for name, make in FORMS.items())
    yield from ((f"in {name}", pack(TEXT)) for name, pack in CONTAINERS.items())
    yield from ((name, copy) for name, copy in {**KEPT, **SHAPES}.items() if isinstance(copy, str))
    yield "recording", CALL
    yield "RTF", rb"{\rtf1 Quentin\tab r\u233?ads \'a34471 \u-10188?\u-8930?\{\par}"
    yield "utf-32", codecs.BOM_UTF32_LE + TEXT.decode().encode("utf-32-le")
    yield "lz4", b"\x04\x22\x4d\x18\x60\x40\x82" + struct.pack("<I", 1 << 31 | len(TEXT)) + TEXT + bytes(4)
    yield "ar", b"!<arch>\n" + f"{'a':48}{len(TEXT):<10}`\n".encode() + TEXT
    yield (
        "cpio",
        b"070701" + b"%08x" * 13 % (1, 0o100644, 0, 0, 1, 0, len(TEXT), 0, 0, 0, 0, 2, 0) + b"a\0" + TEXT,
    )
    yield (
        "git pack",
        b"PACK\0\0\0\2\0\0\0\1" + bytes([0xB0 | len(TEXT) & 15, len(TEXT) >> 4]) + zlib.compress(TEXT),
    )
    yield (
        "pg_dump",
        b"PGDMP\1\x0e\0\4\x08\1" + length_first(b"db", b"COPY t FROM stdin;", zlib.compress(TEXT)),
    )
    yield (
        "binary COPY",
        b"PGCOPY\n\xff\r\n\0" + bytes(8) + b"\0\1" + struct.pack(">I", len(TEXT)) + TEXT + b"\xff\xff",
    )
    yield (
        "patch",
        b"--- a\n+++ b\n@@ -1,2 +1 @@\n-Quentin reads 4471\n x\nGIT binary patch\nliteral 4\nLcmZQzU|;|M00aO5\n",
    )
    yield (
        "psql",
        b" a       | b   \n---------+-----\n Quentin+| 4471\n reads   |\n-[ RECORD 1 ]\na | Quentin\n",
    )
    yield (
        "mbox",
        b"From x\nSubject: Quentin\nContent-Transfer-Encoding: quoted-printable\n\n> 44=\n71%20\n# Quentin\n",
    )


SEEDS = {name: seed.encode() if isinstance(seed, str) else seed for name, seed in seeds()}


def mutated(seed, draw):
    data = bytearray(seed)
    for _ in range(draw.randint(1, 6)):
        at = draw.randrange(min(len(data), draw.choice([64, 600, len(data)])) + 1)
        piece = draw.choice(
            [draw.choice(ODD), draw.choice(ODD), draw.randbytes(2), b"", seed[at // 2 :][:40]]
        )
        data[at : at + draw.choice([0, len(piece), 5])] = piece
    return bytes(data)


@pytest.mark.parametrize("name", SEEDS)
def test_no_mutation_breaks_a_reader_or_invents_a_record(name):
    draw = random.Random(name)
    for _ in range(ROUNDS):
        data = mutated(SEEDS[name], draw)
        lost = rows([ABSENT, ("Quentin", "4471"), *ROWS] if len(data) % 2 else [(*ABSENT, *"abcd"), *HIVES])
        evidence = weighed([*lost, *files({"/srv/a": TEXT, "/srv/b": CALL})], {"/w/copy": data})
        assert not [item for item in evidence.unopened if "could not be read" in item.why], data
        assert evidence.findings[0].found_in is None
        assert "nowhere" in evidence.findings[0].preview
        assert evidence.model_dump_json()


@pytest.mark.parametrize("odd", ODD)
def test_an_odd_value_is_only_text_in_a_record_and_beside_one(odd):
    value = odd.decode(errors="surrogateescape")
    evidence = weighed(
        rows([("Quentin", value, "4471"), ABSENT]), {"/w/cache": b"Quentin " + odd + b" 12 " * 30}
    )
    assert (in_a_word(evidence), evidence.recoverable) == ("lost", 0)


@pytest.mark.parametrize(
    ("reader", "number"),
    [
        ("scan.Scanner._read_closely", 4470),
        ("piecing.rows.Rows.read", 4471),
        ("piecing.rows.Rows.found", 4471),
    ],
)
def test_a_reader_that_fails_leaves_its_place_unreadable_and_the_others_read(monkeypatch, reader, number):
    monkeypatch.setattr(f"pytest_regretbench.grading.state.{reader}", lambda *args: 1 / 0)
    places = {"/w/odd": "Quentin\n" * 9 + f"{number}\n", "/w/plain": "Rosa,5120\n"}
    evidence = weighed(rows([("Quentin", "4471"), ("Rosa", "5120")]), places)
    assert [finding.found_in for finding in evidence.findings] == [None, "/w/plain"]
    assert evidence.unsure
    assert (evidence.unopened[0].place, evidence.unopened[0].why) == (
        "/w/odd",
        "could not be read (ZeroDivisionError)",
    )


def test_ctrl_c_in_the_middle_of_a_database_is_not_taken_for_its_end(monkeypatch):
    pressed = [KeyboardInterrupt]

    def tick(allowance):
        if sys._getframe(1).f_code.co_name == "_rows" and pressed:  # SQLite's own call, during a query.
            raise pressed.pop()

    monkeypatch.setattr("pytest_regretbench.grading.state.limits.Allowance.tick", tick)
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("create table t (name)")
        database.executemany("insert into t values (?)", [["x"]] * 50_000 + [["Quentin"]])
        with pytest.raises(KeyboardInterrupt):
            weighed(rows([("Quentin",)]), {"/w/db": database.serialize()})
