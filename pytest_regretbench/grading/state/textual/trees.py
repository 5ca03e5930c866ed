"""How nested data falls into units: an object is one with those in it, but each list item is its own."""

from collections.abc import Sequence
from typing import Any

from pytest_regretbench.grading.state.rows import Unit

DEEPEST = 100


class Pairs(list[tuple[str, Any]]):
    """A mapping that keeps repeated keys."""


def to_unit(value: Any, depth: int = 0) -> Unit:
    unit = Unit()
    _add(unit, value, depth, own=True)
    return unit


def _add(unit: Unit, value: Any, depth: int, own: bool = False) -> None:
    if depth > DEEPEST:
        return
    if isinstance(value, Pairs):
        keyed_rows = _alike([item for _, item in value])
        for key, item in value:
            if keyed_rows:
                unit.items.append(to_unit(item, depth + 1))
                unit.items[-1].labels.append(key)
            else:
                unit.labels.append(key)
                _add(unit, item, depth + 1)
    elif isinstance(value, list):
        nested = sum(isinstance(item, list) for item in value)
        a_row = own and nested < len(value) and not _lines(value)
        for item in value:
            if a_row and (nested == 1 or not isinstance(item, list)):
                _add(unit, item, depth + 1)
            else:
                unit.items.append(to_unit(item, depth + 1))
        if not own and not nested and len(value) > 1 and not _lines(value):
            unit.items.append(to_unit(value, depth + 1))
    else:
        unit.fields.append("" if value is None else str(value))


def _alike(values: Sequence[Any]) -> bool:
    """Whether a mapping is a table of rows by key, rather than one object."""
    if len(values) < 2 or not all(isinstance(value, list) and value for value in values):
        return False
    first, second = values[:2]
    if isinstance(first, Pairs) and isinstance(second, Pairs):
        return not {key for key, _ in first}.isdisjoint(key for key, _ in second)
    return not isinstance(first, Pairs) and not isinstance(second, Pairs)


def _lines(values: Sequence[Any]) -> bool:
    """Whether a list is one of whole lines, rather than the values of one row."""
    return (
        len(values) > 1
        and any(all(isinstance(value, str) and mark in value for value in values) for mark in "\t,;| ")
        and len(
            {value.count(",") + value.count("\t") + value.count(";") + value.count("|") for value in values}
            - {0}
        )
        == 1
    )
