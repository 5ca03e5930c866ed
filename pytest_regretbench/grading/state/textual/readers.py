"""The close reading of a text: every format that it could be in is tried, the likeliest first."""

import re
from collections.abc import Callable, Iterator

from pytest_regretbench.errors import Fault
from pytest_regretbench.grading.state.limits import PastLimit
from pytest_regretbench.grading.state.rows import Unit
from pytest_regretbench.grading.state.textual import brackets, lines, notes, tables, views

Readings = Iterator[tuple[str, Unit | bytes]]

_SQL = re.compile(r"(?i)\b(?:insert\s+into\b|values\s*\(|update\s+\S+\s+set\b)")
_YAML = re.compile(r"(?m)^ *(?:- |[\w\"'./-][^\n:]{0,200}:(?: |\r?$))")
_MARKUP = re.compile(r"</[\w:.-]+>|<\w[^<>]{0,2000}/>")


def readings(text: str, *, every_line: bool, tick: Callable[[], None]) -> Readings:
    """Units, and other forms of the text to be searched in their turn, each with a label."""
    if "\\\\" in text:  # COPY doubles the backslashes of JSON too.
        yield from (("JSON string", unit) for unit in brackets.json_units(text.replace("\\\\", "\\")) or ())
    if (documents := brackets.json_units(text)) is not None:
        yield from (("JSON string", unit) for unit in documents)
        if not every_line:
            return
    for label, reader in _readers(text, every_line, tick):
        try:
            for part in reader:
                yield label, part
        except (PastLimit, Fault, ImportError):
            raise
        except Exception:  # It is not in this format, or not from here on.
            tick()


def _readers(
    text: str, every_line: bool, tick: Callable[[], None]
) -> Iterator[tuple[str, Iterator[Unit | bytes]]]:
    if "\\" in text:
        yield "COPY field", tables.copy_rows(text)
    if ("(" in text or "=" in text) and _SQL.search(text):
        yield "SQL string", brackets.sql_units(text, tick)
    if (":" in text or "- " in text) and _YAML.search(text):
        from pytest_regretbench.grading.state.textual.yamls import yaml_units

        yield "YAML string", yaml_units(text, tick)
        yield "field", tables.stanzas(text)
    if '"' in text or "'" in text:
        yield "CSV field", tables.quoted_rows(text)
    if "{" in text or "[" in text or "(" in text:
        yield "string", brackets.literal_units(text, tick)
    if _MARKUP.search(text):
        from pytest_regretbench.grading.state.textual.markup import markup_parts

        yield "markup", markup_parts(text, tick)
    if "+|" in text or "+\n" in text or "-[ RECORD" in text or ". row *" in text:
        yield "cell", tables.aligned_rows(text)
    if "\n " in text:
        yield "list item", tables.list_items(text)
    if "# " in text or "ubject" in text or "UBJECT" in text:
        yield "passage", notes.passages(text)
    yield from views.views(text)
    for line in text.split("\n") if every_line or len(text) > 32 * 1024 else ():
        if every_line or len(line) > 32 * 1024:
            yield "field", lines.line_units(line)
