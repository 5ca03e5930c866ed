"""UTF-16 and UTF-32 text."""

import codecs
from collections.abc import Iterator

from pytest_regretbench.grading.state.blob import Blob, gather
from pytest_regretbench.grading.state.limits import Allowance
from pytest_regretbench.grading.state.opening import Member, Part


def open_wide(blob: Blob, allowance: Allowance) -> Iterator[Part]:
    head = blob.read(0, 4)
    if head in (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE):
        encoding = "utf-32"
    elif head[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        encoding = "utf-16"
    else:
        encoding = "utf-16-le" if head[0] else "utf-16-be"
    texts = codecs.iterdecode(blob.chunks(), encoding, "replace")
    yield Member(encoding.upper()[:6], gather(text.encode() for text in texts))
