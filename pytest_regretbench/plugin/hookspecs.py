"""The hooks that a conftest.py or a plugin can implement."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pytest_regretbench.registry import Registry


def pytest_regretbench_register(registry: "Registry") -> None:
    """Add a class: `registry.add(kind, name, cls)`, where kind is harness, arm, service or format.

    Called once in each process, before options are read, so it belongs in the root conftest.py.
    """
