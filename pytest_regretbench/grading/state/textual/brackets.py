"""JSON, what Python prints, and SQL. Nothing is evaluated, and broken text gives what it can."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from pytest_regretbench.grading.state.rows import Unit
from pytest_regretbench.grading.state.textual.lines import unescape
from pytest_regretbench.grading.state.textual.trees import DEEPEST, Pairs, to_unit

_DECODER = json.JSONDecoder(object_pairs_hook=Pairs, parse_float=str, parse_int=str, strict=False)
_BLANK = re.compile(r"\s*")
_LITERAL = re.compile(
    r"""(?P<string>(?<!\w)b?(?:"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'))|(?P<open>(?:[\w.]++)?\(|[\[{])"""
    r"""|(?P<close>[)\]}])|(?P<colon>:(?!\d\d\b)|(?<!\d):)|(?P<word>(?:[^\s,:=()\[\]{}"']|(?<=\d):(?=\d\d))++=?)"""
)
_SQL_REST = (
    r"""|\$(?P<tag>\w{0,30})\$(?P<dollar>.*?)\$(?P=tag)\$|(?P<name>"[^"\n]*+"|`[^`\n]*+`)|--[^\n]*+|::\w++"""
    r"""|(?P<open>(?:\w++)?[(\[])|(?P<close>[)\]])|(?P<end>;)|(?P<word>-?[\w.]++(?:[-+]\d++)?)"""
)
_ESCAPED = r"'(?:[^'\\]++|\\.|'')*+'"
_STANDARD_SQL = re.compile(rf"(?P<string>[Ee]{_ESCAPED}|[XxNn]?'(?:[^']++|'')*+'){_SQL_REST}", re.DOTALL)
_MYSQL = re.compile(rf"(?P<string>[Xx]?{_ESCAPED}){_SQL_REST}", re.DOTALL)
_COPY_DATA = re.compile(r"(?ms)^COPY [^\n]* FROM stdin;$.*?(?:^\\\.$|\Z)")


def json_units(text: str) -> list[Unit] | None:
    """One for each document, or None unless the whole text is JSON or JSON lines."""
    units: list[Unit] = []
    at = 0
    try:
        while (at := _BLANK.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            if text[at] not in '{["' or (units and text[at] == '"' and text[at - 1] != "\n"):
                return None
            value, at = _DECODER.raw_decode(text, at)
            units.append(to_unit(value))
    except (ValueError, RecursionError):
        return None
    return units


class _Group:
    def __init__(self, opener: str) -> None:
        self.opener = opener
        self.values: list[Any] = []
        self.keys: dict[int, str] = {}

    def value(self) -> Any:
        name = self.opener[:-1].rpartition(".")[2].lower()
        if name in _CALLS:
            try:
                return _CALLS[name](self)
            except (ValueError, TypeError, IndexError, OverflowError, AttributeError):
                pass
        if self.keys:
            return Pairs((self.keys.get(index, ""), value) for index, value in enumerate(self.values))
        return self.values

    def named(self) -> dict[str, Any]:
        return {key: self.values[index] for index, key in self.keys.items() if index < len(self.values)}

    def numbers(self) -> list[int]:
        return [int(value) for index, value in enumerate(self.values) if index not in self.keys]


def _datetime(group: _Group) -> str:
    from datetime import datetime, timedelta, timezone

    year, month, day, *clock = group.numbers()
    hour, minute, second, micro = [*clock, 0, 0, 0, 0][:4]
    moment = datetime(year, month, day, hour, minute, second, micro)
    zone = str(group.named().get("tzinfo", "utc"))
    if offset := re.fullmatch(r"(-?)(\d+):(\d\d):\d\d", zone):
        shift = timedelta(hours=int(offset[2]), minutes=int(offset[3]))
        return moment.replace(tzinfo=timezone(-shift if offset[1] else shift)).isoformat()
    if "/" in zone and not zone.endswith("UTC"):
        from zoneinfo import ZoneInfo, available_timezones

        if zone in available_timezones():
            return moment.replace(tzinfo=ZoneInfo(zone)).isoformat()
    return moment.isoformat()


def _timedelta(group: _Group) -> str:
    named = group.named()
    seconds = int(named.get("days", 0)) * 86400 + int(named.get("seconds", 0))
    size = abs(seconds)
    return f"{'-' * (seconds < 0)}{size // 3600:02}:{size // 60 % 60:02}:{size % 60:02}"


def _first(group: _Group) -> Any:
    return group.values[0]


_CALLS: dict[str, Callable[[_Group], Any]] = {
    **dict.fromkeys(("decimal", "uuid", "zoneinfo", "timezone", "ipv4address", "ipv6address"), _first),
    "datetime": _datetime,
    "date": lambda group: "{:04}-{:02}-{:02}".format(*group.numbers()),
    "time": lambda group: "{:02}:{:02}:{:02}.{:06}".format(*group.numbers(), 0, 0),
    "timedelta": _timedelta,
    # How sqlite3's .dump writes a line break.
    "char": lambda group: "".join(map(chr, group.numbers())),
    "replace": lambda group: (
        group.values[0].replace(*group.values[1:3]) if len(group.values[2]) < 3 else None
    ),
    "unistr": lambda group: unescape(group.values[0]),
}


def _python_string(token: str) -> str:
    if token[0] != "b":
        return unescape(token[1:-1])
    return "\\x" + unescape(token[2:-1]).encode("latin-1", "replace").hex()


def literal_units(text: str, tick: Callable[[], None]) -> Iterator[Unit]:
    stack: list[_Group] = []
    for count, token in enumerate(_LITERAL.finditer(text)):
        if not count % 4096:
            tick()
        kind = token.lastgroup
        if kind == "open":
            if len(stack) < DEEPEST:
                stack.append(_Group(token[0]))
        elif not stack:
            if kind == "string" and "\\" in token[0]:
                yield Unit([_python_string(token[0])])
        elif kind == "close":
            value = stack.pop().value()
            if stack:
                stack[-1].values.append(value)
            else:
                yield to_unit(value)
        elif kind == "colon":
            group = stack[-1]
            if group.opener == "{" and group.values and len(group.values) - 1 not in group.keys:
                key = group.values.pop()
                group.keys[len(group.values)] = str(key)
        elif kind == "word" and token[0].endswith("="):
            stack[-1].keys[len(stack[-1].values)] = token[0][:-1]
        else:
            stack[-1].values.append(_python_string(token[0]) if kind == "string" else token[0])
    for group in stack:  # Cut short: only the groups that were closed are whole.
        yield from (to_unit(value) for value in group.values if isinstance(value, list))


def sql_units(text: str, tick: Callable[[], None]) -> Iterator[Unit]:
    text = _COPY_DATA.sub("", text)
    yield from _statements(text, _STANDARD_SQL, tick)
    if "\\" in text:
        yield from _statements(text, _MYSQL, tick)


def _sql_string(token: str, escapes: bool) -> str:
    prefix, _, body = token[:-1].partition("'")
    if prefix in ("X", "x"):
        return "\\x" + body
    if escapes or prefix in ("E", "e"):
        return unescape(re.sub(r"(\\.)|''", lambda match: match[1] or "'", body))
    return body.replace("''", "'")


def _statements(text: str, tokens: re.Pattern[str], tick: Callable[[], None]) -> Iterator[Unit]:
    """Each group in brackets is a unit, and so is the rest of a statement, for `UPDATE ... SET`."""
    stack = [_Group("")]
    for count, token in enumerate(tokens.finditer(text + "\n;")):
        if not count % 4096:
            tick()
        kind = token.lastgroup
        if kind == "open" and len(stack) < DEEPEST:
            stack.append(_Group(token[0]))
        elif kind == "close" and len(stack) > 1:
            value = stack.pop().value()
            if len(stack) == 1 and isinstance(value, list):
                yield to_unit(value)
            else:
                stack[-1].values.append(value)
        elif kind == "end":
            for group in stack[1:]:
                yield from (to_unit(value) for value in group.values if isinstance(value, list))
            yield Unit([str(value) for value in stack[0].values])
            stack = [_Group("")]
        elif kind == "string":
            stack[-1].values.append(_sql_string(token[0], tokens is _MYSQL))
        elif kind == "dollar":
            stack[-1].values.append(token["dollar"])
        elif kind == "word":
            stack[-1].values.append(token[0])
