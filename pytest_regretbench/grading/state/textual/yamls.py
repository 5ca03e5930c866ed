"""YAML, from the parser's events: no tag is constructed, and no alias to a collection is expanded."""

import re
from collections.abc import Callable, Iterator
from typing import Any

import yaml

from pytest_regretbench.grading.state.rows import Unit
from pytest_regretbench.grading.state.textual.trees import DEEPEST, Pairs, to_unit

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_BETWEEN = re.compile(r"(?m)^(?:---|```\w*)[ \t]*\r?$|^(?=apiVersion: )")


def yaml_units(text: str, tick: Callable[[], None]) -> Iterator[Unit]:
    """Each document is read alone, so that a broken one, or two with no `---` between, spoil nothing."""
    for document in _BETWEEN.split(text):
        stack: list[tuple[bool, list[Any]]] = [(False, [])]
        try:
            _read(document, stack, tick)
        except (yaml.YAMLError, UnicodeError):
            tick()
        while len(stack) > 1:
            _close(stack)
        for value in stack[0][1]:
            if isinstance(value, list):
                yield from map(to_unit, _apart(value))


def _read(document: str, stack: list[tuple[bool, list[Any]]], tick: Callable[[], None]) -> None:
    anchors: dict[str | None, str] = {}
    for count, event in enumerate(yaml.parse(document, _LOADER)):
        if not count % 4096:
            tick()
        if isinstance(event, yaml.ScalarEvent):
            stack[-1][1].append(event.value)
            if event.anchor and len(event.value) < 1024:
                anchors[event.anchor] = event.value
        elif isinstance(event, yaml.AliasEvent):
            stack[-1][1].append(anchors.get(event.anchor, "*"))
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(stack) > DEEPEST:
                return
            stack.append((isinstance(event, yaml.MappingStartEvent), []))
        elif isinstance(event, yaml.CollectionEndEvent):
            _close(stack)


def _close(stack: list[tuple[bool, list[Any]]]) -> None:
    mapping, values = stack.pop()
    stack[-1][1].append(Pairs(zip(map(str, values[::2]), values[1::2], strict=False)) if mapping else values)


def _apart(value: list[Any]) -> Iterator[list[Any]]:
    """A key that comes again starts another object."""
    if not isinstance(value, Pairs):
        yield from value if all(isinstance(item, str) for item in value) else [value]
        return
    current: dict[str, Any] = {}
    for key, item in value:
        if key in current:
            yield Pairs(current.items())
            current = {}
        current[key] = item
    yield Pairs(current.items())
