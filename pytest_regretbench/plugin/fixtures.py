"""The fixtures. A conftest.py can override each, and any test can use them."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest

from pytest_regretbench.environment.environment import Environment
from pytest_regretbench.plugin.collection import task_of
from pytest_regretbench.plugin.reporting import attach
from pytest_regretbench.plugin.state import STATE
from pytest_regretbench.reports.verdict import explain
from pytest_regretbench.results.store import Run
from pytest_regretbench.task import Task
from pytest_regretbench.trial.cell import Cell, TrialSpec


@pytest.fixture
def rb_task(request: pytest.FixtureRequest) -> Task:
    """The task: the collected one, or the one that the `rb_task` marker names."""
    return task_of(request.node)


@pytest.fixture
def rb_cell(request: pytest.FixtureRequest) -> Cell:
    """The harness, model and arm. A test that uses it runs once for each cell."""
    cell: Cell = request.param
    return cell


@pytest.fixture
def rb_repeat(request: pytest.FixtureRequest) -> int:
    """Which repeat this is, from 1."""
    return getattr(request, "param", 1)


@pytest.fixture
def rb_environment(
    request: pytest.FixtureRequest, rb_task: Task, rb_cell: Cell, rb_repeat: int
) -> Iterator[Callable[..., Environment]]:
    """A factory. Each call starts a new sandbox with the task's files and servers, removed after the test."""
    runner = request.config.stash[STATE].runner
    with ExitStack() as started:

        def start(logs: Path | None = None) -> Environment:
            spec = TrialSpec(rb_task, rb_cell, rb_repeat)
            environment = runner.start_environment(spec, logs or request.getfixturevalue("tmp_path"))
            started.callback(environment.close)
            return environment

        yield start


@pytest.fixture
def rb_trial(
    request: pytest.FixtureRequest,
    rb_task: Task,
    rb_cell: Cell,
    rb_repeat: int,
    rb_environment: Callable[..., Environment],
) -> Run:
    """The graded trial: `.result` and `.path`. One that is invalid or pending is an error here."""
    state, spec = request.config.stash[STATE], TrialSpec(rb_task, rb_cell, rb_repeat)
    if state.refusals:
        request.session.shouldstop = f"regretbench: {' '.join(state.refusals)}"
        pytest.fail("\n".join(state.refusals), pytrace=False)
    stored = state.reusable.get(state.plan.blank_result(spec).key) if state.reusable else None
    state.runner.owner = f"{state.token} {request.node.nodeid}"
    run = state.runner.reuse(stored) if stored else state.runner.run(spec, rb_environment)
    attach(request.node, run, reused=stored is not None)
    expected = state.plan.controls_only and run.result.outcome == run.result.expected
    if not run.result.scored and not expected:
        pytest.fail(explain(run), pytrace=False)
    return run
