"""What a task format must offer."""

from pathlib import Path
from typing import Protocol

from pytest_regretbench.task import Task


class TaskFormat(Protocol):
    def claims(self, path: Path) -> bool:
        """Whether this folder or file is one task. It is asked of every path, so it must be quick."""

    def load(self, path: Path) -> Task:
        """Raises InputError. Runs and changes nothing."""
