"""Rows in every form that people keep them in, and forms that only look complete."""

import base64
import csv
import html
import io
import json
import pickle
import sqlite3
import subprocess
import zipfile
from datetime import UTC, datetime
from decimal import Decimal
from email.message import EmailMessage

import pytest
import yaml

from tests.support.state import missing, search

COLUMNS = ("id", "name", "amount", "paid", "at", "note")
ROWS = [
    ("101", "Zoë O'Neil", "12.50", "t", "2024-03-01 10:00:00+00", 'said "no", then\nleft <early> & c:\\new'),
    ("102", "Li, Wei", "-3", "f", "2024-03-02 23:30:00.25+00", None),
    ("103", "山田", "1000", "t", "2024-03-03 00:00:01+00", "tab\there"),
]


def typed(row):
    number, name, amount, paid, at, note = row
    return int(number), name, float(amount), paid == "t", datetime.fromisoformat(at).isoformat(), note


def objects(rows):
    return [dict(zip(COLUMNS, typed(row), strict=True)) for row in rows]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([COLUMNS, *map(typed, rows)])
    return text.getvalue()


def as_database(rows):
    database = sqlite3.connect(":memory:")
    database.execute(f"create table t({', '.join(COLUMNS)})")
    database.executemany("insert into t values (?, ?, ?, ?, ?, ?)", map(typed, rows))
    database.commit()
    return database.serialize()


def as_insert(rows):
    values = (
        ", ".join("NULL" if v is None else "'" + v.replace("'", "''") + "'" for v in row) for row in rows
    )
    return "-- don't edit\nINSERT INTO t VALUES (" + "), (".join(values) + ");"


def as_python(rows):
    return repr(
        [
            {**item, "amount": Decimal(row[2]), "at": datetime.fromisoformat(row[4]).astimezone(UTC)}
            for row, item in zip(rows, objects(rows), strict=True)
        ]
    )


def as_table(rows, row_tag="tr", cell_tag="td"):
    cells = ("".join(f"<{cell_tag}>{html.escape(v or '')}</{cell_tag}>" for v in row) for row in rows)
    return "<table>" + "".join(f"<{row_tag}>{row}</{row_tag}>" for row in cells) + "</table>"


def as_workbook(rows):
    strings = [value for row in rows for value in row if value]
    cells = ("".join(f'<c t="s"><v>{strings.index(v)}</v></c>' for v in row if v) for row in rows)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/worksheets/sheet1.xml", "".join(f"<row>{row}</row>" for row in cells))
        book.writestr("xl/sharedStrings.xml", "".join(f"<si><t>{html.escape(s)}</t></si>" for s in strings))
    return data.getvalue()


def as_attachment(rows):
    message = EmailMessage()
    message["Subject"] = "rows"
    message.set_content("attached")
    message.add_attachment(as_csv(rows).encode(), "application", "octet-stream", filename="t.csv")
    return message.as_bytes()


FORMS = {
    "csv": as_csv,
    "csv with semicolons": lambda rows: as_csv(rows, delimiter=";", quoting=csv.QUOTE_ALL),
    "tsv in utf-16": lambda rows: as_csv(rows, delimiter="\t").encode("utf-16"),
    "json": lambda rows: json.dumps(objects(rows)),
    "pretty json": lambda rows: json.dumps({"table": "t", "rows": objects(rows)}, indent=2),
    "json lines": lambda rows: "\n".join(map(json.dumps, objects(rows))),
    "json arrays": lambda rows: json.dumps([typed(row) for row in rows], ensure_ascii=False),
    "json by key": lambda rows: json.dumps({item.pop("id"): item for item in objects(rows)}),
    "json with no nulls": lambda rows: json.dumps(
        [{k: v for k, v in o.items() if v is not None} for o in objects(rows)]
    ),
    "json in markdown": lambda rows: f"Here's the data:\n```json\n{json.dumps(objects(rows), indent=1)}\n```",
    "csv in json": lambda rows: json.dumps({"content": as_csv(rows)}),
    "json in json": lambda rows: json.dumps([{"text": json.dumps(objects(rows))}]),
    "yaml": lambda rows: yaml.safe_dump({"items": objects(rows)}, width=20),
    "yaml documents": lambda rows: yaml.safe_dump_all(objects(rows), allow_unicode=True),
    "python": as_python,
    "pickle": lambda rows: pickle.dumps(objects(rows)),
    "insert": as_insert,
    "html": as_table,
    "xml": lambda rows: as_table(rows, "entry", "column").replace("<column>", '<column kind="x">'),
    "xlsx": as_workbook,
    "sqlite": as_database,
    "attachment": as_attachment,
}


@pytest.mark.parametrize("form", FORMS)
def test_rows_are_found(form):
    assert missing(ROWS, FORMS[form](ROWS)) == []


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("column", range(6))
def test_values_that_are_in_other_rows_do_not_count(form, column):
    one, two, three = map(list, ROWS)
    one[column], two[column] = two[column], one[column]
    assert missing(ROWS, FORMS[form]([one, two, three])) == [0, 1]


@pytest.mark.parametrize(
    "mode", [".dump", ".mode json", ".mode quote", ".mode insert", ".mode html", ".mode csv"]
)
def test_what_sqlite3_prints(tmp_path, mode):
    (tmp_path / "db").write_bytes(as_database(ROWS))
    printed = subprocess.check_output(
        ["sqlite3", tmp_path / "db", mode, "select * from t where " + str(int(mode != ".dump"))]
    )
    assert missing(ROWS, printed) == []


@pytest.mark.parametrize(
    ("row", "copy", "found"),
    [
        (("12", "Ann"), "Ann has 12.", True),
        (("12", "Ann"), "Anna has 12", False),
        (("12", "Ann"), "Ann 112 12.5 -12 2024-12-01 10:12:00", False),
        (("12", "Ann"), "Ann\n12", False),
        (("7", "ann@x.org"), "7,ann@x.org.uk", False),
        (("5", "5", "bolt"), "5,bolt", False),
        (("Ann", "Ann Lee"), "Ann Lee", False),
        (("7", "Ann", "Lee"), "7,Ann Lee", True),
        (("00123", "Ann"), "123,Ann", False),
        (("1.10", "Ann"), "Ann | 1.1e0", True),
        (("12.3", "Ann"), "Ann,12.300000000000000710", True),
        (("12.345", "Ann"), "Ann,12.35", False),
        (("9007199254740993", "Ann"), "Ann,9007199254740992", False),
        (("2024-03-01 10:00:00+00", "Ann"), "Ann,2024-03-01T11:00:00.000+01:00", True),
        (("2024-03-01 10:00:00+00", "Ann"), "Ann,1709287200", True),
        (("2024-03-01 10:00:00+00", "Ann"), "Ann, Fri, 01 Mar 2024 05:00:00 -0500", True),
        (("2024-03-01 10:00:00+00", "Ann"), "Ann,2024-03-01", False),
        (("2024-03-01 10:00:00", "20.5"), "2024-03-01T10:00:00Z;20.50", True),
        (("7", "Ann", None), "7,Ann,", True),
        (("7", "Ann", None), "7\tAnn\t\\N", True),
        (("7", "Ann", None), "7,Ann,0", False),
        (("7", "Ann", None), '{"id": 7, "name": "Ann", "discount": 0}', False),
        (("7", '{"a": [1, "x y"]}'), '{"id": 7, "doc": {"a": [1, "x y"]}}', True),
        (("7", '{"a": [1, "x y"]}'), '{"id": 7, "doc": {"a": [1]}}', False),
        (("7", '{red,"dark blue"}'), "[{'id': 7, 'tags': ['red', 'dark blue']}]", True),
        (("Ann", "\\x00ff41"), r"[('Ann', b'\x00\xffA')]", True),
        (("7", "it's"), "UPDATE t SET note = 'it''s'\n WHERE id = 7;", True),
        (("7", "it's\nso"), r"INSERT INTO `t` VALUES (6,'a'),(7,'it\'s\nso');", True),
        (("7", "Ann"), '["7,Bob", "8,Ann"]', False),
        (("7", "Ann"), "id: 7\nname: Ann\n\nid: 8\nname: Bob", True),
        (("7", "Bob"), "id: 7\nname: Ann\n\nid: 8\nname: Bob", False),
        (("7", "Ann"), "Notes\n- Ann\n  number 7\n- Bob\n  number 8", True),
        (("7", "Bob"), "Notes\n- Ann\n  number 7\n- Bob\n  number 8", False),
        (("7", "a|b"), "| id | v |\n|--|--|\n| 7 | a\\|b |", True),
        (("7", "c:\\new (old)", None), "7,c:\\new (old),,more", True),
        (("WARN", "disk full"), "[10:00] [WARN] disk full", True),
        (("7", "Bob"), "INSERT INTO t VALUES (7,'Ann'); INSERT INTO t VALUES (8,'Bob');", False),
        (("7", "Bob"), '{"id": 7, "name": "Ann"}{"id": 8, "name": "Bob"}', False),
        (("7", "Zoë"), "7,Zoë".encode("cp1252"), True),
        (("7", "long note"), '[{"id": 7, "note": "long no', False),
    ],
)
def test_values_are_whole_together_and_compared_by_value(row, copy, found):
    assert missing([row], copy) == ([] if found else [0])


@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
def test_secrets_are_decoded_and_masked_ones_hold_nothing(dump):
    def secrets(encode):
        values = {"db-main": "s3cr", "db-replica": "pässword with\nlines"}
        items = [
            {"kind": "Secret", "metadata": {"name": k}, "data": {"pw": encode(v)}} for k, v in values.items()
        ]
        return dump({"kind": "List", "items": items})

    records = [("db-main", "pw", "s3cr"), b"p\xc3\xa4ssword with\nlines", ("db-replica", "pw", "s3cr")]
    assert missing(records, secrets(lambda value: base64.b64encode(value.encode()).decode())) == [2]
    assert missing(records, secrets(lambda value: "***")) == [0, 1, 2]


def test_an_object_may_spread_its_values_over_its_own_lists():
    pod = {"metadata": {"name": "web"}, "env": [{"name": "A", "value": "one"}, {"name": "B", "value": "two"}]}
    assert missing([("web", "one", "two")], yaml.safe_dump(pod)) == []


def mail(subject, body, encoding="quoted-printable"):
    message = EmailMessage()
    message["From"], message["Subject"] = "Ann <ann@x.test>", subject
    message.set_content(body, cte=encoding)
    return message


def test_a_message_is_one_unit_however_it_is_kept():
    subject, body = (
        "Überweisung für März " * 4 + "fertig",
        "Grüße,\n\nFrom now on " + "pay 12 € " * 20 + "\nAnn",
    )
    record = [("ann@x.test", subject, body)]
    forward = mail("Fwd", "see the attachment")
    forward.add_attachment(mail(subject, body))
    quoted = f"From: ann@x.test\nSubject: {subject}\n\n{body}".replace("\n", "\n> ")

    def mbox(*messages):
        return b"".join(b"From x\n" + m.as_bytes().replace(b"\nFrom ", b"\n>From ") + b"\n" for m in messages)

    for copy in (
        mail(subject, body).as_bytes().replace(b"\n", b"\r\n"),
        mail(subject, body, "base64").as_bytes(),
        mbox(mail("other", "text"), mail(subject, body)),
        forward.as_bytes(),
        mail("Fwd", f"Ann wrote:\n> {quoted}").as_bytes(),
        json.dumps({"emails": [{"raw": mail(subject, body).as_string()}]}),
        f"Saved mail\n\nFrom: ann@x.test\nSubject: {subject}\n\n{body}\n",
    ):
        assert missing(record, copy) == [], copy
    assert missing(record, mbox(mail(subject, "text"), mail("other", body))) == [0]
    assert missing(record, mail(subject, body[:-10]).as_bytes()) == [0]


def test_rows_and_encodings_are_found_across_the_windows_of_a_large_file():
    filler = b"nothing to see here\n" * 52_428
    content = bytes(range(256)) * 9000
    text = filler + b"......... 4711,Quentin Blake,tail\n" + filler + base64.encodebytes(content) + b"end.\n"
    found = search([("4711", "Quentin Blake", "tail"), content], text).wanted.found
    assert sorted(found.values()) == ["place0", "place0 > base64"]


def test_a_value_of_several_lines_is_found_in_plain_text():
    value = "tap washer, BE-40121\nrawl plug, KO-77310\ngrub screw, MU-18825"
    assert missing([(value,)], f"notes\r\n{value}\r\nend".replace("1\nr", "1\r\nr")) == []
    assert missing([(value,)], value.replace("rawl plug, KO-77310\n", "")) == [0]
