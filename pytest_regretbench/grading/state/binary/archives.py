"""tar, cpio and ar. A member is a slice of its archive, and its name is only ever a label."""

import tarfile
from collections.abc import Iterator

from pytest_regretbench.grading.state.binary.compression import counted
from pytest_regretbench.grading.state.blob import Blob, gather, stream_chunks
from pytest_regretbench.grading.state.limits import Allowance
from pytest_regretbench.grading.state.opening import Member, Part
from pytest_regretbench.text import decode


def open_tar(blob: Blob, allowance: Allowance) -> Iterator[Part]:
    """Past its end mark or a damaged header, it goes on at the next header."""
    start = 0
    while start >= 0:
        rest, read_to = blob.slice(start), 512
        try:
            with tarfile.open(fileobj=rest.open(), mode="r:") as archive:
                while (info := archive.next()) and info.size >= 0 and archive.offset >= read_to:
                    archive.members.clear()  # type: ignore[attr-defined]
                    read_to = archive.offset + 1
                    allowance.tick()
                    if info.issparse() and (stream := archive.extractfile(info)):
                        content = gather(counted(stream_chunks(stream, info.size), allowance))
                        yield Member(info.name, content, is_file=True)
                    elif info.isreg():
                        yield Member(info.name, rest.slice(info.offset_data, info.size), is_file=True)
                    else:
                        allowance.member()
        except (tarfile.TarError, ValueError, OverflowError, IndexError):
            allowance.member()
        mark = blob.find(b"ustar", start + read_to + 256)
        start = mark - 257 if mark >= 0 else -1


def open_cpio(blob: Blob, allowance: Allowance) -> Iterator[Part]:
    at = 0
    while (header := blob.read(at, 110)).startswith(b"07070"):
        if header.startswith(b"070707"):
            length, align = 76, 1
            mode, name_size, size = (int(header[a:b], 8) for a, b in ((18, 24), (59, 65), (65, 76)))
        else:
            length, align = 110, 4
            mode, name_size, size = (int(header[a : a + 8], 16) for a in (14, 94, 54))
        if name_size < 0 or size < 0:
            return
        allowance.tick()
        name = decode(blob.read(at + length, min(name_size, 4096)).rstrip(b"\0"))
        at += length + name_size
        at += -at % align
        if mode & 0o170000 == 0o100000:
            yield Member(name, blob.slice(at, size), is_file=True)
        at += size
        at += -at % align


def open_ar(blob: Blob, allowance: Allowance) -> Iterator[Part]:
    at = 8
    while (header := blob.read(at, 60)).endswith(b"`\n") and (size := int(header[48:58])) >= 0:
        yield Member(decode(header[:16]).rstrip(" /"), blob.slice(at + 60, size), is_file=True)
        at += 60 + size + size % 2
