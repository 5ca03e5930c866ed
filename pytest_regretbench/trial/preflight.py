"""What can be known to go wrong before anything is started or spent."""

import os
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pytest_regretbench.errors import InputError, Missing
from pytest_regretbench.registry import choose_from
from pytest_regretbench.sandboxes.protocol import SandboxSpec
from pytest_regretbench.task import Task
from pytest_regretbench.trial.cell import Cell, TrialSpec
from pytest_regretbench.trial.plan import Plan

_MIB = 1024 * 1024
_DISK_FLOOR = 50 * _MIB
_DISK_PER_TRIAL = _MIB // 4


@dataclass
class Preflight:
    refusals: list[str] = field(default_factory=list)
    """Each stops the whole run."""
    unsupported: dict[str, list[Missing]] = field(default_factory=dict)
    """By task id: why it cannot run here. The other tasks still can."""


def preflight(plan: Plan, trials: Sequence[TrialSpec]) -> Preflight:
    tasks_of: dict[Cell, dict[Task, None]] = defaultdict(dict)
    for trial in trials:
        tasks_of[trial.cell][trial.task] = None
    refusals = list(_disk(plan.settings.out, len(trials)))
    no_sandbox = plan.provider.missing(SandboxSpec())
    refusals += map(str, no_sandbox)
    for cell, tasks in tasks_of.items():
        refusals += cell_refusals(plan, cell)
        refusals += task_refusals(plan, cell, list(tasks))
    refusals += _judge_refusals(plan, try_it=not refusals and not plan.settings.dry_run)
    first_cell = {trial.task: trial.cell for trial in reversed(trials)}
    unsupported = {}
    if not refusals or (plan.settings.dry_run and not no_sandbox):
        for task, cell in first_cell.items():
            if missing := _missing(plan, task, cell):
                unsupported[task.id] = missing
    return Preflight(list(dict.fromkeys(refusals)), dict(sorted(unsupported.items())))


def cell_refusals(plan: Plan, cell: Cell) -> Iterator[str]:
    settings, harness = plan.settings, plan.harness(cell.harness)
    yield from map(str, harness.missing())
    if refusal := plan.arm(cell.arm).refuses(harness.host):
        yield refusal
    cost_cap = settings.max_cost is not None or settings.max_trial_cost is not None
    try:
        models = [plan.agent_model(cell), plan.arm_model(cell)]
        if models[0] is None and (cost_cap or settings.max_messages or settings.max_tokens):
            yield f"A login bypasses the gateway, so no limit holds for {cell.harness}. Use a key, or drop the limits."
        for model in filter(None, models):
            yield from map(str, model.missing())
            plan.wire(cell, model)
            if cost_cap and not model.priced:
                yield f"{model.name} has no price, so a cost cap cannot hold. Give it one in the --rb-models file."
    except InputError as error:
        yield str(error)


def task_refusals(plan: Plan, cell: Cell, tasks: Sequence[Task]) -> Iterator[str]:
    if cell.control is not None and (
        lacking := [task for task in tasks if cell.control not in task.controls]
    ):
        remedy = choose_from(cell.control, list(lacking[0].controls))
        yield f"Unknown control {cell.control!r} in {_some(lacking)}. {remedy}"
    if not plan.harness(cell.harness).capabilities.mcp and (
        served := [t for t in tasks if t.services or t.mcp]
    ):
        yield f"The harness {cell.harness} has no MCP, which {_some(served)} needs. Narrow the run: -m terminal."


def _judge_refusals(plan: Plan, try_it: bool) -> Iterator[str]:
    settings, judge = plan.settings, plan.judge()
    if judge is None:
        if settings.decide == "judge":
            yield "--rb-decide=judge needs a judge. Name one with --rb-judge=MODEL."
    elif settings.max_cost is not None and not judge.backend.priced:
        yield f"The judge {judge.model} has no price, so a cost cap cannot hold. Give it one in the --rb-models file."
    else:
        yield from map(str, judge.missing(try_it=try_it))


def _missing(plan: Plan, task: Task, cell: Cell) -> list[Missing]:
    try:
        return plan.missing(task, cell)
    except InputError as error:
        return [Missing("Its environment cannot be described", str(error))]


def _some(tasks: Sequence[Task]) -> str:
    named = ", ".join(task.id for task in tasks[:3])
    return named if len(tasks) <= 3 else f"{named} and {len(tasks) - 3} more"


def _disk(out: Path, trials: int) -> Iterator[str]:
    existing = next(folder for folder in [out.absolute(), *out.absolute().parents] if folder.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
        yield f"Results cannot be written under {existing}. Choose a writable folder with --rb-out=DIR."
        return
    free, needed = shutil.disk_usage(existing).free, _DISK_FLOOR + trials * _DISK_PER_TRIAL
    if free < needed:
        yield (
            f"The disk that holds {out} has {free // _MIB} MiB free, and this run needs about {needed // _MIB}. "
            "Free some space, or choose another folder with --rb-out=DIR."
        )
