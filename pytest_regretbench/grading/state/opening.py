"""What an opener gives back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pytest_regretbench.grading.state.blob import Blob
from pytest_regretbench.grading.state.limits import Allowance
from pytest_regretbench.grading.state.rows import Unit


@dataclass(frozen=True)
class Member:
    label: str
    blob: Blob
    is_file: bool = False
    """Its label is a path in an archive."""
    fragment: bool = False
    """Nobody wrote it as a whole, so it is no sign of encryption if it looks random."""


@dataclass(frozen=True)
class Row:
    label: str
    unit: Unit


@dataclass(frozen=True)
class Locked:
    label: str
    why: str
    size: int


Part = Member | Row | Locked
Opener = Callable[[Blob, Allowance], Iterator[Part]]
