"""What the parts of the plugin share within one process."""

import secrets
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from pytest_regretbench.formats.discovery import Suite
from pytest_regretbench.models.budget import RunBudget
from pytest_regretbench.plugin.arguments import Selection
from pytest_regretbench.results.store import Run, Scan, counted, scan
from pytest_regretbench.task import Task
from pytest_regretbench.trial.cell import TrialSpec
from pytest_regretbench.trial.plan import Plan
from pytest_regretbench.trial.slices import slice_ids

if TYPE_CHECKING:
    from pytest_regretbench.trial.runner import Runner

TEST_NAME = "test_trial"


@dataclass
class State:
    plan: Plan
    origins: dict[str, str]
    selection: Selection
    token: str = field(default_factory=lambda: secrets.token_hex(8))
    """The same in a run's controller and its workers."""
    budget: RunBudget | None = None
    remote: bool = False
    """This is a worker that may share no disk with its controller."""
    at_home: set[str] = field(default_factory=set)
    """Run directories that the controller has in their final form. A copy of ours may be older."""
    refusals: list[str] = field(default_factory=list)
    """Why this worker can run no trial."""
    unmatched: list[str] = field(default_factory=list)
    """Arguments that name no path and no task. Known once `suite` is."""

    @cached_property
    def runner(self) -> "Runner":
        from pytest_regretbench.trial.runner import Runner

        return Runner(self.plan, self.budget)

    @cached_property
    def suite(self) -> Suite:
        """The chosen tasks."""
        selection, frozen = self.selection, self.plan.settings.slice
        wanted = [path for path in selection.paths if frozen or selection.may_hold(path)]
        loaded = self.plan.formats.load_all(wanted)
        in_slice = slice_ids(frozen, loaded.tasks) if frozen else None
        self.unmatched = selection.unmatched(loaded.tasks)
        tasks = [task for task in loaded.tasks if selection.tests(task, task.directory)]
        broken = {
            path: why for path, why in loaded.broken.items() if selection.holds_broken(path) and not frozen
        }
        return Suite([task for task in tasks if in_slice is None or task.id in in_slice], broken)

    @cached_property
    def stored(self) -> Scan:
        """What --rb-resume finds."""
        return scan([self.plan.settings.out]) if self.plan.settings.resume else Scan()

    @cached_property
    def reusable(self) -> dict[str, Run]:
        """By key."""
        return {run.result.key: run for run in counted(self.stored.runs) if run.result.outcome != "invalid"}

    def trials_of(self, task: Task) -> dict[str, TrialSpec]:
        """By the part of their test id that is in brackets."""
        repeats = self.plan.settings.repeat
        return {
            cell.id + (f"-r{repeat}" if repeats > 1 else ""): TrialSpec(task, cell, repeat)
            for repeat in range(1, repeats + 1)
            for cell in self.plan.cells_for(task)
        }

    def relative(self, run_dir: Path) -> str:
        return run_dir.resolve().relative_to(self.plan.settings.out.resolve()).as_posix()


STATE = pytest.StashKey[State]()


def is_trial(nodeid: str) -> bool:
    return f"::{TEST_NAME}[" in nodeid and not nodeid.partition("::")[0].endswith(".py")
