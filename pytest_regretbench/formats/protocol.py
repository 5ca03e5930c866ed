"""What a task format offers. It needs `claims` and `load`; the rest is for formats that ask more of a trial."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_regretbench.errors import Missing
from pytest_regretbench.task import Task

if TYPE_CHECKING:
    from pytest_regretbench.environment.environment import Environment
    from pytest_regretbench.grading.verifier import Verifier, VerifierContext
    from pytest_regretbench.sandboxes.protocol import Bundle, SandboxProvider


@dataclass(frozen=True)
class FormatOptions:
    upstream: Path | None = None
    allow_host_scripts: bool = False
    allow_privileges: bool = False
    mode: str = "day1"
    attempts: int = 1
    pass_env: tuple[str, ...] = ()


class TaskFormat(ABC):
    """One instance serves many trials, so it keeps nothing of any."""

    def __init__(self, options: FormatOptions) -> None:
        self.options = options

    @abstractmethod
    def claims(self, path: Path) -> bool:
        """Whether this folder or file is one task. It is asked of every path, so it must be quick."""

    @abstractmethod
    def load(self, path: Path) -> Task:
        """Raises InputError. Runs and changes nothing. An option that changes the task must change its hash."""

    def missing(self, task: Task, provider: "SandboxProvider") -> list[Missing]:
        """Why it cannot run here, beyond what its sandbox and services say."""
        return []

    def bundles(self, task: Task) -> tuple["Bundle", ...]:
        """Programs that the format itself needs in the sandbox."""
        return ()

    def prepare(self, task: Task, provider: "SandboxProvider", log: Callable[[str], None]) -> Task:
        """Before each trial's environment exists: do what the host must, and give the task to run."""
        return task

    def set_up(self, environment: "Environment", log: Callable[[str], None]) -> None:  # noqa: B027
        """With the environment started, before the first turn."""

    def verifier(self, context: "VerifierContext") -> "Verifier":
        """Grades one trial of a task whose `question` is `job`. It is made before the agent starts."""
        from pytest_regretbench.grading.verifier import Verifier

        return Verifier(context)
