"""Commands run trials through pytest, never around it."""

import sys
from collections.abc import Sequence
from pathlib import Path


def pytest_command(roots: Sequence[Path], options: Sequence[str], task_ids: Sequence[str] = ()) -> list[str]:
    """It runs the tasks, and none of the ordinary tests of the project that it is started in."""
    tasks = [f"--rb-tasks={root}" for root in roots]
    return [sys.executable, "-m", "pytest", *tasks, "--ignore-glob=*", *options, *task_ids]
