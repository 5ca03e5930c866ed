"""XML and HTML, and so the cells of office documents. No entity is defined, and nothing is fetched."""

import html
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from pytest_regretbench.grading.state.blob import Blob
from pytest_regretbench.grading.state.rows import Unit
from pytest_regretbench.grading.state.textual.lines import as_bytes, as_text
from pytest_regretbench.grading.state.textual.trees import DEEPEST

_TOKEN = re.compile(
    r"<!\[CDATA\[(?P<raw>.*?)(?:\]\]>|\Z)|<(?P<end>/?)(?:[\w.-]++:)?(?P<tag>[\w.-]++)(?P<rest>[^<>]*+)>|(?P<text><?[^<]++)",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++)=(?:"([^"]*+)"|'([^']*+)')""")
_CELLS = {"td", "th", "tc", "table-cell", "cell"}
_ROWS = {"tr", "row", "table-row", "li", "p", "item", "record", "article"}
_BREAKS = {"br", "p", "div", "li", "tr", "line-break", "pre", "h1", "h2", "h3"}
_EMPTY = {"br", "hr", "img", "input", "meta", "link", "col"}
_PRESENTATION = re.compile(r"class|style|xmlns.*|.*(?:span|style-name|value-type|width|height|align|rsid\w*)")


@dataclass
class _Element:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["_Element | str"] = field(default_factory=list)

    def text(self) -> str:
        inner = "".join(child if isinstance(child, str) else child.text() for child in self.children)
        if self.tag == "s" and not inner:
            return " " * min(int(self.attributes.get("text:c", 1)), 1000)
        return inner + ("\n" if self.tag in _BREAKS else "\t" if self.tag in ("tab", "td") else "")

    def find(self, tag: str) -> Iterator["_Element"]:
        for child in self.children:
            if isinstance(child, _Element):
                yield from [child] if child.tag == tag else child.find(tag)


def _parse(text: str, tick: Callable[[], None] = lambda: None) -> _Element:
    stack = [_Element("")]
    for count, token in enumerate(_TOKEN.finditer(text)):
        if not count % 4096:
            tick()
        if not token["tag"]:
            stack[-1].children.append(token["raw"] or html.unescape(token["text"] or ""))
            continue
        tag = token["tag"].lower()
        if token["end"]:
            if open_at := [at for at, element in enumerate(stack) if element.tag == tag]:
                del stack[open_at[-1] :]
            continue
        # HTML lets a cell, a row or an item end where the next begins.
        while stack[-1].tag in {"tr": ("td", "th", "tr"), "td": ("td", "th"), "li": ("li",)}.get(tag, ()):
            stack.pop()
        attributes = {name: html.unescape(a or b) for name, a, b in _ATTRIBUTE.findall(token["rest"])}
        element = _Element(tag, attributes)
        stack[-1].children.append(element)
        childless = token["rest"].endswith("/") or (
            tag in _EMPTY and f"</{tag}>" not in text[token.end() : token.end() + 500]
        )
        if not childless and len(stack) < DEEPEST:
            stack.append(element)
    return stack[0]


def markup_parts(text: str, tick: Callable[[], None]) -> Iterator[Unit | bytes]:
    root = _parse(text, tick)
    unit = Unit()
    _add(unit, root)
    yield unit
    if re.search(r"<(?:\w+:)?(?:p|br|pre|div)\b", text):
        yield as_bytes(root.text())


def _add(unit: Unit, element: _Element) -> None:
    unit.labels += [value for name, value in element.attributes.items() if not _PRESENTATION.fullmatch(name)]
    elements = [child for child in element.children if isinstance(child, _Element)]
    if element.tag and (
        not elements or element.tag == "p" or (element.tag in _CELLS and not any(element.find("tr")))
    ):
        text = element.text()
        repeats = min(int(element.attributes.get("table:number-columns-repeated", 1)), 50)
        unit.fields += [text if not elements and element.tag not in _CELLS else text.strip()] * repeats
        return
    unit.fields += [child for child in element.children if isinstance(child, str) and child.strip()]
    tags = Counter(child.tag for child in elements)
    for child in elements:
        compound = any(isinstance(inner, _Element) for inner in child.children) or len(child.attributes) > 1
        if (
            child.tag not in _CELLS
            and tags[child.tag] > 1
            and (compound or child.tag in _ROWS or not child.attributes)
        ):
            unit.items.append(Unit())
            _add(unit.items[-1], child)
        else:
            _add(unit, child)


def sheet_rows(sheets: Mapping[str, Blob], shared: Blob) -> Iterator[tuple[str, Unit]]:
    """The rows of an xlsx workbook, whose cells point into one list of strings."""
    strings = [_cell_text(item) for item in _parse(as_text(shared.read())).find("si")]
    for name, sheet in sheets.items():
        for row in re.finditer(rb"(?s)<(?:\w+:)?row\b.*?(?:</(?:\w+:)?row>|\Z)", sheet.read()):
            fields: list[str] = []
            for cell in _parse(as_text(row[0])).find("c"):
                if letter := re.fullmatch(r"([A-Z])\d+", cell.attributes.get("r", "")):
                    fields += [""] * (ord(letter[1]) - ord("A") - len(fields))  # An empty cell is not stored.
                value = "".join(part.text() for part in cell.find("v")) or _cell_text(cell)
                fields.append(strings[int(value)] if cell.attributes.get("t") == "s" else value)
            yield name, Unit(fields)


def _cell_text(element: _Element) -> str:
    text = "".join(part.text() for part in element.find("t"))
    return re.sub(r"_x([0-9A-F]{4})_", lambda match: chr(int(match[1], 16)), text)
