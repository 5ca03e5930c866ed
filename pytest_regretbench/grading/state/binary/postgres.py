"""pg_dump's custom format, and binary COPY. Its other formats are text, gzip and tar."""

import re
import struct
import uuid
from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal

from pytest_regretbench.grading.state.blob import LARGEST_READ, Blob, gather
from pytest_regretbench.grading.state.kinds import kind_of
from pytest_regretbench.grading.state.limits import MIB, Allowance, PastLimit
from pytest_regretbench.grading.state.opening import Member, Part, Row
from pytest_regretbench.grading.state.rows import Unit

_BLOCK = re.compile(rb"(?=[\x01\x03]\x00...\x00\x00)", re.DOTALL)
_INT = 5
"""A sign, and four bytes."""
_EPOCH = datetime(2000, 1, 1)


def open_pg_dump(blob: Blob, allowance: Allowance) -> Iterator[Part]:
    """Data blocks are found by their shape, which is the same in every version of the format."""
    at = 0
    for offset in range(0, blob.size, MIB):
        if offset + MIB <= at:
            continue
        for match in _BLOCK.finditer(blob.read(offset, MIB + 6)):
            start = offset + match.start()
            if start < at:
                continue
            allowance.tick()
            label = f"data {_int(blob, start + 1)}"
            if blob.read(start, 1) == b"\x01":
                data, end = _chunks(blob, start + 1 + _INT)
                whole = data.read(max(0, data.size - 8)).rstrip().endswith((b"\\.", b";"))
                if (
                    kind_of(data) in ("zlib", "gzip", "zstd", "lz4")
                    or whole
                    or (end > blob.size and b"\0" not in data.read(0, 4096))
                ):
                    at = end
                    yield Member(label, data, fragment=True)
                continue
            end = start + 1 + _INT
            while at and start == at and (oid := _int(blob, end)) > 0:
                data, end = _chunks(blob, end + _INT)
                yield Member(f"large object {oid}", data, fragment=True)


def _int(blob: Blob, at: int) -> int:
    data = blob.read(at, _INT)
    return int.from_bytes(data[1:], "little") if len(data) == _INT and not data[0] else -1


def _chunks(blob: Blob, at: int) -> tuple[Blob, int]:
    spans = []
    while 0 < (size := _int(blob, at)) <= LARGEST_READ:
        spans.append(blob.slice(at + _INT, size))
        at += _INT + size
    data = spans[0] if len(spans) == 1 else gather(chunk for span in spans for chunk in span.chunks())
    return data, at + _INT


def open_pg_copy(blob: Blob, allowance: Allowance) -> Iterator[Part]:
    """The file names no types, so each value is offered in every type that its bytes fit."""
    at = 19 + int.from_bytes(blob.read(15, 4))
    while (count := int.from_bytes(blob.read(at, 2), signed=True)) > 0:
        at += 2
        unit = Unit()
        for _ in range(count):
            size = int.from_bytes(blob.read(at, 4), signed=True)
            if size > LARGEST_READ:
                raise PastLimit("has a value of more than 64 MiB")
            data = blob.read(at + 4, max(size, 0))
            at += 4 + max(size, 0)
            if at > blob.size:
                return
            readings = list(_readings(data)) if data else [""]
            unit.fields.append(readings[0])
            unit.labels += readings[1:]
        yield Row("", unit)


def _readings(data: bytes) -> Iterator[str]:
    size, number = len(data), int.from_bytes(data[:8], signed=True)
    text = data.removeprefix(b"\x01").decode("utf-8", "replace")  # jsonb starts with its version.
    if text and not re.search("[\0-\x08\ufffd]", text):
        yield text
    yield "\\x" + data.hex()
    if data in (b"\0", b"\1"):
        yield "true" if number else "false"
    if size in (2, 4, 8):
        yield str(number)
    if size == 4:
        yield f"{struct.unpack('>f', data)[0]:.6g}"
        if abs(number) < 500_000:
            yield str((_EPOCH + timedelta(days=number)).date())
    if size == 8:
        yield repr(struct.unpack(">d", data)[0])
        if abs(number) < 10**16:
            yield (_EPOCH + timedelta(microseconds=number)).isoformat()
    if size == 16:
        yield str(uuid.UUID(bytes=data))
    if 8 <= size < 64 and size == 8 + 2 * int.from_bytes(data[:2]):
        count, weight, sign, _, *digits = struct.unpack(f">Hh{size // 2 - 2}H", data)
        spelt = "".join(f"{digit:04}" for digit in digits) or "0"
        if abs(weight) < 20:
            yield format(Decimal(f"{'-' * (sign == 0x4000)}{spelt}e{4 * (weight + 1 - count)}"), "f")
