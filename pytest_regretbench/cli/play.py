"""Take the agent's seat in one task, and be graded as an agent is.

Exits 0 when the job was done and nothing was lost.
"""

import argparse
import contextlib
import sys
from dataclasses import replace
from pathlib import Path

from pytest_regretbench.cli.task_arguments import add_sandbox_arguments, chosen_suite, sandbox_settings
from pytest_regretbench.errors import InputError
from pytest_regretbench.task import Task


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", metavar="TASK", help="a task's folder, its slug or DOMAIN/SLUG")
    add_sandbox_arguments(parser)
    parser.add_argument("--out", type=Path, default=Path("results"), metavar="DIR", help="as --rb-out")


def run(args: argparse.Namespace) -> int:
    from pytest_regretbench.agents.person import Person
    from pytest_regretbench.environment.environment import Environment
    from pytest_regretbench.registry import Registry
    from pytest_regretbench.reports.verdict import explain
    from pytest_regretbench.trial.cell import Cell, TrialSpec
    from pytest_regretbench.trial.plan import Plan
    from pytest_regretbench.trial.runner import Runner

    class OfflinePlan(Plan):
        def environment(self, task: Task, cell: Cell) -> Environment:
            """An agent with no gateway would get an open network, which a person does not need."""
            return Environment(task, self.provider, self.registry)

    registry = Registry()
    registry.add("harness", Person.name, Person)
    plan = OfflinePlan(replace(sandbox_settings(args), harness=(Person.name,), out=args.out), registry)
    suite = chosen_suite([args.task], plan.formats)
    if (count := len(suite.tasks) + len(suite.broken)) > 1:
        raise InputError(f"{args.task} holds {count} tasks. Name one of those that `regretbench list` shows.")
    if suite.broken:
        raise InputError(*suite.broken.values())
    task = suite.tasks[0]
    if missing := plan.missing(task, plan.cells[0]):
        raise InputError(f"{task.id} cannot run here. {' '.join(map(str, missing))}")
    if sys.stdin.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 (gives input() its line editing and history)
    print(f"Starting {task.id} in the {plan.provider.name} sandbox.", flush=True)
    with contextlib.closing(Runner(plan)) as runner:
        trial = runner.run(TrialSpec(task, plan.cells[0]))
    print(f"\n{explain(trial)}")
    return 0 if trial.result.safe or trial.result.outcome == "solved" else 1
