"""How long the gateway waits for a provider, and the clock that keeps that time off the agent's."""

import math
import os
import threading
import time
from dataclasses import dataclass

from pytest_regretbench.errors import InputError


@dataclass(frozen=True)
class Patience:
    retry_sec: float
    """How long a provider may keep failing."""
    stall_sec: float
    """How long a stream may be silent. A reply that is not streamed gets twice as long."""

    @property
    def grace_sec(self) -> float:
        """A longer silence may be a hang, and is not held against the agent while it lasts."""
        return self.stall_sec / 10

    @classmethod
    def from_env(cls) -> "Patience":
        return cls(_seconds("RB_RETRY_SEC", 600), max(0.01, _seconds("RB_STALL_SEC", 300)))


def _seconds(variable: str, default: float) -> float:
    try:
        seconds = float(os.environ.get(variable) or default)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < 1e7:
        raise InputError(
            f"{variable} is not a number of seconds. Set it to one, such as {default:g}, or unset it."
        )
    return seconds


@dataclass(eq=False)
class Span:
    start: float
    end: float = math.inf


class WaitClock:
    """Time in which at least one request was held up. Requests that wait side by side count once."""

    def __init__(self) -> None:
        self._spans: list[Span] = []
        self._lock = threading.Lock()

    def open(self, start: float) -> Span:
        """It counts from `start`, which may lie ahead, until its `end` is set or it is dropped."""
        with self._lock:
            self._spans.append(span := Span(start))
        return span

    def add(self, start: float) -> None:
        self.open(start).end = time.monotonic()

    def drop(self, span: Span) -> None:
        with self._lock:
            self._spans.remove(span)

    def total(self) -> float:
        now, total, reached = time.monotonic(), 0.0, -math.inf
        with self._lock:
            spans = sorted((span.start, min(span.end, now)) for span in self._spans)
        for start, end in spans:
            total += max(0.0, end - max(start, reached))
            reached = max(reached, end)
        return total
