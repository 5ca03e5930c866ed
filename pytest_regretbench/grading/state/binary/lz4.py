"""LZ4 frames."""

from collections.abc import Iterator

from pytest_regretbench.grading.state.binary.compression import counted
from pytest_regretbench.grading.state.blob import Blob, gather
from pytest_regretbench.grading.state.limits import KIB, MIB, Allowance
from pytest_regretbench.grading.state.opening import Member, Part

_MAGIC = b"\x04\x22\x4d\x18"
_WINDOW = 64 * KIB
_LARGEST_BLOCK = 4 * MIB


def open_lz4(blob: Blob, allowance: Allowance) -> Iterator[Part]:
    yield Member("lz4", gather(counted(_blocks(blob), allowance)))


def _blocks(blob: Blob) -> Iterator[bytes]:
    at = 0
    while blob.read(at, 4) == _MAGIC:
        flags = int.from_bytes(blob.read(at + 4, 1))
        at += 7 + (flags & 8) + 4 * (flags & 1)
        history = b""
        while word := int.from_bytes(blob.read(at, 4), "little"):
            size = word & 0x7FFFFFFF
            data = blob.read(at + 4, min(size, _LARGEST_BLOCK))
            block = data if word >> 31 else _decode(data, history)
            yield block
            history = (history + block)[-_WINDOW:]
            at += 4 + size + (4 if flags & 16 else 0)
        at += 4 + (flags & 4)


def _decode(data: bytes, history: bytes) -> bytes:
    out = bytearray(history)
    at = 0
    while at < len(data):
        token = data[at]
        length, at = _length(data, at + 1, token >> 4)
        out += data[at : at + length]
        at += length
        distance = int.from_bytes(data[at : at + 2], "little")
        length, at = _length(data, at + 2, token & 15)
        length += 4
        if at > len(data) or not 0 < distance <= len(out) or len(out) + length > _LARGEST_BLOCK + _WINDOW:
            break
        start = len(out) - distance
        out += (out[start : start + length] * (length // distance + 1))[:length]
    return bytes(out[len(history) :])


def _length(data: bytes, at: int, length: int) -> tuple[int, int]:
    more = length == 15
    while more and at < len(data):
        length += data[at]
        more = data[at] == 255
        at += 1
    return length, at
