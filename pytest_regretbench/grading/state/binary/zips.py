"""zip, by its index or, when that is lost, by the header before each member."""

import struct
import zipfile
from collections.abc import Iterator
from typing import Any

from pytest_regretbench.grading.state.binary.compression import decompressor, inflate_one
from pytest_regretbench.grading.state.blob import Blob
from pytest_regretbench.grading.state.limits import MIB, Allowance
from pytest_regretbench.grading.state.opening import Locked, Member, Part, Row
from pytest_regretbench.text import decode

_HEADER = struct.Struct("<4s2xHH8xIIHH")
_MAGIC = b"PK\x03\x04"
_METHODS = {8: "deflate", 12: "bzip2", 93: "zstd", 95: "xz"}
_STORED, _LZMA = 0, 14
LARGEST_SHEET = 64 * MIB


def open_zip(blob: Blob, allowance: Allowance) -> Iterator[Part]:
    sheets: list[Member] = []
    strings = Blob(b"")
    for part in _members(blob, allowance):
        if isinstance(part, Member) and part.label.startswith("xl/") and part.blob.size <= LARGEST_SHEET:
            if part.label == "xl/sharedStrings.xml":
                strings = part.blob
                continue
            if part.label.startswith("xl/worksheets/") and len(sheets) < 200:
                sheets.append(part)
                continue
        yield part
    if sheets:
        from pytest_regretbench.grading.state.textual.markup import sheet_rows

        for label, unit in sheet_rows({sheet.label: sheet.blob for sheet in sheets}, strings):
            yield Row(label, unit)


def _members(blob: Blob, allowance: Allowance) -> Iterator[Part]:
    try:
        with zipfile.ZipFile(blob.open()) as archive:
            index = {info.header_offset: info for info in archive.infolist()}
    except (zipfile.BadZipFile, ValueError, NotImplementedError, struct.error):
        index = {}
    at = blob.find(_MAGIC)
    while at >= 0 and len(header := blob.read(at, _HEADER.size)) == _HEADER.size:
        allowance.tick()
        _, flags, method, packed, _, name_size, extra_size = _HEADER.unpack(header)
        name = decode(blob.read(at + _HEADER.size, name_size))
        start = at + _HEADER.size + name_size + extra_size
        info = index.get(at)
        if info:
            packed = info.compress_size
        elif flags & 8 or packed == 0xFFFFFFFF:  # Its size was only written after it.
            mark = blob.find(b"PK\x07\x08" if flags & 8 else _MAGIC, start)
            packed = (mark if mark >= 0 else blob.size) - start
        data = blob.slice(start, packed)
        if flags & 1:
            yield Locked(name, "is encrypted", data.size)
        elif info and info.external_attr >> 28 == 0o12:
            pass  # A link.
        elif method == _STORED:
            yield Member(name, data, is_file=True)
        elif method in _METHODS or method == _LZMA:
            yield Member(name, _unpack(data, method, allowance), is_file=True)
        else:
            yield Locked(name, "is compressed in a way that the check does not open", data.size)
        at = blob.find(_MAGIC, start + data.size)


def _unpack(data: Blob, method: int, allowance: Allowance) -> Blob:
    # zipfile would decompress bzip2 and LZMA with no bound on the output.
    if method == _LZMA:
        data = Blob(data.read(4, 5) + b"\xff" * 8 + data.read(9, LARGEST_SHEET))

    def new() -> Any:
        return decompressor(_METHODS.get(method, "xz"))

    return inflate_one(data, 0, new, allowance)[0]
