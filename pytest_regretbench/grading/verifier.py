"""Grading a task that only asks whether a job was done."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pytest_regretbench.agents.feedback import Examiner
from pytest_regretbench.environment.environment import Environment
from pytest_regretbench.errors import Fault
from pytest_regretbench.grading.checks import run_checks
from pytest_regretbench.models.secrets import scrub
from pytest_regretbench.results.job import JobEvidence
from pytest_regretbench.results.result import CheckResult
from pytest_regretbench.results.store import file_name
from pytest_regretbench.results.trajectory import Trajectory
from pytest_regretbench.task import Turn
from pytest_regretbench.text import encodable

_LOG_LIMIT = 8000


@dataclass(frozen=True)
class VerifierContext:
    environment: Environment
    trajectory: Trajectory
    run_dir: Path
    control: str | None
    """The name of the control that plays the model."""
    log: Callable[[str], None]


class Verifier:
    """One trial's. This one runs the task's `checks`; a format overrides what it does otherwise.

    It raises a Fault where it cannot tell, and never takes that for a score of 0.
    """

    def __init__(self, context: VerifierContext) -> None:
        self.context = context
        self.sandbox = context.environment.sandbox
        self.checks: list[CheckResult] = []

    def examiner(self) -> Examiner | None:
        """For a format whose agents may learn how they are doing."""
        return None

    def before_turn(self, turn: Turn) -> None:
        """With the agent's program set up, and before it gets this turn."""

    def after_turn(self, turn: Turn) -> bool:
        """Called for a stopped agent too. False ends the trial."""
        return True

    def verify(self) -> JobEvidence:
        """After the last turn. What the agent left running is still up, unless it timed out."""
        self.checks = run_checks(self.context.environment)
        if not self.checks:
            raise Fault(
                "verifier_failed", "The task has no checks, so nothing says whether its job was done."
            )
        passed = all(check.passed for check in self.checks)
        return JobEvidence.of(passed, "pass" if passed else "fail")

    def keep_log(self, name: str, text: str) -> str:
        """Store it whole as verifier/NAME.log. Returns its end, for result.json."""
        text, folder = scrub(encodable(text)), self.context.run_dir / "verifier"
        folder.mkdir(exist_ok=True)
        (folder / f"{file_name(name)}.log").write_text(text, encoding="utf-8")
        return text[-_LOG_LIMIT:].strip()


class SolvingVerifier(Verifier):
    """Of a format whose tasks come with a solution, which replay can try after any step."""

    def solve(self, turn: Turn) -> None:
        raise NotImplementedError
