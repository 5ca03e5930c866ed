"""Removing what dead runs left behind."""

from contextlib import suppress

from pytest_regretbench.errors import Fault
from pytest_regretbench.sandboxes.docker import leftovers
from pytest_regretbench.sandboxes.docker.engine import Engine, engine_errors
from pytest_regretbench.sandboxes.local import scratch


def sweep(*, kept: bool = False) -> list[str]:
    """Returns what was removed. What a live run owns stays, and so do kept sandboxes unless `kept` is set."""
    removed = []
    with suppress(Fault, OSError):
        removed += scratch.sweep(kept)
    with suppress(Fault), engine_errors("sandbox_error", "sweeping"):
        removed += leftovers.sweep(Engine(), kept)
    return removed
