"""One line as a unit, in each way in which it can be cut into fields."""

import codecs
import re
from collections.abc import Iterator

from pytest_regretbench.grading.state.rows import Unit

_ESCAPE = re.compile(
    r"\\(?:u(d[89ab]..)\\u(d[c-f]..)|u([0-9a-f]{4})|(?-i:U)([0-9a-f]{8})|x([0-9a-f]{2})|([0-3][0-7]{2})|(.))",
    re.DOTALL | re.IGNORECASE,
)
_LETTERS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "Z": "\x1a"}
_BAR = re.compile(r"(?<!\\)[|│┃]")


def as_text(data: bytes) -> str:
    """UTF-8 if it is that, else the usual one-byte code page."""
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode()
    except UnicodeDecodeError:
        mixed = data.decode("utf-8", "surrogateescape")
        return mixed if re.search("[\x80-\ud7ff]", mixed) else data.decode("cp1252", "surrogateescape")


def as_bytes(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        return text.encode("utf-8", "replace")


def unescape(text: str) -> str:
    """Undo the backslashes of JSON, Python, C, MySQL and COPY."""
    return _ESCAPE.sub(_unescaped, text) if "\\" in text else text


def _unescaped(match: re.Match[str]) -> str:
    high, low, short, long, byte, octal, letter = match.groups()
    try:
        if high:
            return bytes.fromhex(high + low).decode("utf-16-be")
        if letter:
            return _LETTERS.get(letter, letter)
        return chr(int(octal, 8) if octal else int(short or long or byte, 16))
    except (ValueError, OverflowError):
        return match[0]


def copy_fields(line: str) -> list[str]:
    return ["" if field == "\\N" else unescape(field) for field in line.split("\t")]


def line_units(line: str) -> Iterator[Unit]:
    line = line.removesuffix("\r")
    if "\r" in line:
        for part in line.split("\r"):
            yield from line_units(part)
        return
    if not line:
        return
    yield Unit(line.split("\t"))
    if "\\" in line and "\t" in line:
        yield Unit(copy_fields(line))
    if line.lstrip()[:1] in "{[(":
        return  # Its commas may part whole rows. The close reading will tell.
    if _BAR.search(line):
        bordered = _BAR.match(line) and _BAR.match(line[-1])
        cells = _BAR.split(line[1:-1] if bordered else line)
        yield Unit([cell.replace("\\|", "|").replace("<br>", "\n") for cell in cells])
    if not re.search(r"[})\]]\s*[,;]\s*[{(\[]|\);\s*INSERT", line):
        for delimiter in ",;\x1f":
            if delimiter in line and '"' not in line:
                yield Unit(line.split(delimiter))
