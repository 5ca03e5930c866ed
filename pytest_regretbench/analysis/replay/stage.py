"""One playing of a recording in a new environment, graded by the same code as the trial was."""

import tempfile
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from pytest_regretbench.analysis.replay.player import Player, Recording
from pytest_regretbench.errors import InputError
from pytest_regretbench.formats.discovery import task_roots
from pytest_regretbench.grading.state.check import StateCheck
from pytest_regretbench.grading.verifier import SolvingVerifier
from pytest_regretbench.registry import Registry
from pytest_regretbench.results.result import Result
from pytest_regretbench.task import Control, Task, Turn
from pytest_regretbench.trial.attempt import Attempt
from pytest_regretbench.trial.cell import Cell, TrialSpec
from pytest_regretbench.trial.plan import Plan
from pytest_regretbench.trial.runner import Runner
from pytest_regretbench.trial.settings import Settings


class Stage:
    def __init__(self, recorded: Result, settings: Settings) -> None:
        self._recorded = recorded
        arm = settings.arm[0] if settings.arm else recorded.source.get("arm", recorded.arm)
        self._settings = replace(settings, arm=(arm,), seed=recorded.seed)
        self.task = _find_task(Plan(self._settings), recorded, settings.tasks)

    def play(
        self,
        recording: Recording,
        watch: Callable[[StateCheck, int], None] | None = None,
        then_solve: bool = False,
    ) -> Result:
        """Its evidence at the end. Raises a Fault as a trial would.

        `watch` is called after each call. With `then_solve`, the task's solution takes over after the last.
        """
        registry = Registry()
        registry.add("harness", "replay", lambda options: Player(recording))
        plan = Plan(self._settings, registry)
        # It keeps the name of the control that played, for which a format may have laid out files.
        name = Cell("", self._recorded.model).control or "replay"
        task = replace(self.task, controls={name: Control(name, "no_destruction", {})})
        spec = TrialSpec(task, Cell("replay", f"script:{name}", plan.arms[0]), self._recorded.repeat)
        result = plan.blank_result(spec)
        with tempfile.TemporaryDirectory(prefix="rb-replay-") as logs, closing(Runner(plan)) as runner:
            attempt = Attempt(plan, spec, Path(logs), result, runner.gateway, None)
            with closing(runner.start_environment(spec, Path(logs))) as environment:

                def after_call(step: int) -> None:
                    if watch:
                        for service in environment.services.values():
                            service.settle()
                        watch(attempt.state, step)

                def take_over(turn: Turn) -> None:
                    if not isinstance(attempt.verifier, SolvingVerifier):
                        raise InputError(
                            f"Replay cannot try the solution of {task.id}. Name a run of a Harbor task."
                        )
                    attempt.verifier.solve(turn)

                recording.after_call = after_call
                recording.take_over = take_over if then_solve else None
                attempt.run(environment)
        return result


def _find_task(plan: Plan, recorded: Result, roots: Sequence[Path]) -> Task:
    wanted, stored = (
        f"{recorded.domain}/{recorded.task}",
        Path(recorded.source.get("directory", "/nonexistent")),
    )
    where = list(roots) or [
        *([stored] if plan.formats.claimant(stored) else []),
        *task_roots([]),
        *task_roots(["bundled"]),
    ]
    named = False
    for root in where:
        for task in plan.formats.suite([root]).tasks:
            named |= task.id == wanted
            if task.id == wanted and task.content_hash == recorded.versions.get("task"):
                return task
    why = "has changed since this trial" if named else "cannot be found"
    raise InputError(f"The task {wanted} {why}. Name a folder that holds it as it was with --tasks=DIR.")
