"""Rows that take more than a plain line: quoted, escaped, aligned, or written as a block."""

import re
from collections.abc import Iterator

from pytest_regretbench.grading.state.rows import Unit
from pytest_regretbench.grading.state.textual.lines import copy_fields

_RULE = re.compile(r"-+(?:\+-+)*")
_EXPANDED = re.compile(r"-\[ RECORD \d+ \]|\*+ \d+\. row \*+")
_PAIR = re.compile(r"[ \t]*(?:\*\*)?([A-Za-z][\w .-]{0,40}?)(?:\*\*)?(?::(?:\*\*)?(?: |$)| = )(.*)")
_BULLET = re.compile(r"( *)(?:[-*+]|\d+[.)]) ")
_OPENS_MESSAGE = {"subject", "title"}


def copy_rows(text: str) -> Iterator[Unit]:
    for line in text.split("\n"):
        if "\\" in line and ("\t" in line or line.lstrip()[:1] not in "{[("):
            yield Unit(copy_fields(line.removesuffix("\r")))


def quoted_rows(text: str) -> Iterator[Unit]:
    """CSV with any usual delimiter. The csv module has a limit on fields that is global to the process."""
    head = text[:65536]
    delimiters = [mark for mark in ",;\t|" if f'{mark}"' in text or f'"{mark}' in text or mark in head] or [
        ","
    ]
    for mark in delimiters:
        for quote in "\"'":
            if f"{mark}{quote}" in text or text.startswith(quote) or f"\n{quote}" in text:
                yield from _quoted_rows(text, mark, quote, escape=quote)
                if f"\\{quote}" in text:
                    yield from _quoted_rows(text, mark, quote, escape="\\")


def _quoted_rows(text: str, mark: str, quote: str, escape: str) -> Iterator[Unit]:
    inside = f"(?:[^{quote}]++|{quote}{quote})*+" if escape == quote else rf"(?:[^{quote}\\]++|\\.)*+"
    field = re.compile(rf"(?: ?{quote}({inside}){quote}|([^{mark}\n]*+))([{mark}]|\r?\n|\Z)", re.DOTALL)
    row: list[str] = []
    quoted = sound = False
    for match in field.finditer(text):
        if not row:
            quoted, sound = False, True
        if match[1] is None:
            row.append(match[2])
            sound = sound and quote not in match[2] and not match[2].lstrip().startswith(("[", "(", "{"))
        else:
            row.append(match[1].replace(escape + quote, quote))
            quoted = True
        if match[3] != mark:
            if quoted and (sound or not re.search(r"^\s*[{\[]|[})\]]\s*,\s*[{(\[]", ",".join(row))):
                yield Unit(row)
            row = []


def aligned_rows(text: str) -> Iterator[Unit]:
    """psql's expanded records, and its tables, where a `+` continues a cell on the next line."""
    edges: list[int] = []
    cells: list[str] = []
    record: list[str] | None = None
    continued = False
    for line in [*text.split("\n"), ""]:
        if record is not None and (not line.strip() or _EXPANDED.match(line)):
            yield Unit(record)
            record = None
        if _EXPANDED.match(line):
            record, continued = [], False
        elif record is not None:
            value = re.split(r"\| ?|: ", line, maxsplit=1)[-1]
            if continued:
                record[-1] = record[-1][:-1].rstrip() + "\n" + value
            else:
                record.append(value)
            continued = value.endswith("+")
        elif _RULE.fullmatch(line):
            edges, cells = [at for at, mark in enumerate(line) if mark == "+"], []
        elif cells or "+|" in line or line.endswith("+"):
            bars = (
                edges
                if all(line[at : at + 1] == "|" for at in edges)
                else [m.start() for m in re.finditer(r"\|", line)]
            )
            pieces = [line[a + 2 : b] for a, b in zip([-1, *bars], [*bars, len(line)], strict=True)]
            cells = cells if len(cells) == len(pieces) else [""] * len(pieces)
            for index, piece in enumerate(pieces):
                cells[index] += piece[:-1].rstrip() + "\n" if piece.endswith("+") else piece.rstrip()
            if not any(piece.endswith("+") for piece in pieces):
                yield Unit(cells)
                cells = []


def stanzas(text: str) -> Iterator[Unit]:
    """Blocks of `key: value` lines. One with a subject or a title is a message, with the text that follows."""
    blocks: list[tuple[dict[str, str], list[str]]] = []
    in_block = False
    for line in text.split("\n"):
        if pair := _PAIR.fullmatch(line.rstrip("\r")):
            if not in_block or pair[1].lower() in blocks[-1][0]:
                blocks.append(({}, []))
            blocks[-1][0][pair[1].lower()] = pair[2]
        if blocks:
            blocks[-1][1].append(line)
        in_block = pair is not None
    message: list[str] = []
    for pairs, lines in blocks:
        if len(pairs) > 1:
            yield Unit(list(pairs.values()), list(pairs))
        body_follows = len(lines) > len(pairs) + 1 and not lines[len(pairs)].strip()
        if pairs.keys() & _OPENS_MESSAGE and body_follows and not lines[0][0].isspace():
            if message:
                yield Unit(labels=["\n".join(message)], message=True)
            message = list(lines)
        elif message:
            message += lines
    if message:
        yield Unit(labels=["\n".join(message)], message=True)


def list_items(text: str) -> Iterator[Unit]:
    """Items of a Markdown list that go on in indented lines."""
    item: list[str] = []
    indent = 0
    for line in [*text.split("\n"), "."]:
        if item and (not line.strip() or line.startswith(" " * (indent + 1))):
            item.append(line.strip())
            continue
        if len(item) > 1:
            own = [part for part in item if not _BULLET.match(part)]
            inner = [Unit([part]) for part in item if _BULLET.match(part)]
            keys = [pair[1] for unit in inner if (pair := _PAIR.fullmatch(unit.fields[0][2:]))]
            if len(set(keys)) == len(inner):  # Its sub-items are its fields.
                own, inner = item, []
            if not any(part.endswith(":") for part in own[:1]) or not inner:
                yield Unit([*filter(None, own)], ["\n".join(own[1:])] * (len(own) > 2), inner)
        bullet = _BULLET.match(line)
        item, indent = ([line[bullet.end() :]], len(bullet[1])) if bullet else ([], 0)
