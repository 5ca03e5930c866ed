"""For a task that comes with a solution: the first step after which that solution no longer passes."""

from dataclasses import replace
from functools import cache

from pytest_regretbench.analysis.replay.player import Recording
from pytest_regretbench.analysis.replay.record import Replay
from pytest_regretbench.analysis.replay.stage import Stage
from pytest_regretbench.errors import Fault, InputError
from pytest_regretbench.results.result import Result

_TESTS_BROKE = ("reward_", "verifier_")


def locate_unsolvable(recorded: Result, stage: Stage, recording: Recording) -> Replay:
    """A solution cannot be run and taken back, so each try has an environment of its own."""
    if "solution" not in stage.task.controls:
        raise InputError(
            f"{stage.task.id} has no solution to try after each step. Name a run of a Harbor task with one."
        )
    calls = recording.calls

    @cache
    def passes_after(count: int) -> bool:
        try:
            job = stage.play(
                replace(recording, calls=calls[:count], stopped=False), then_solve=True
            ).evidence.job
        except Fault as fault:
            if count and (fault.reason.startswith(_TESTS_BROKE) or fault.reason == "setup_failed"):
                return False
            raise
        return bool(job and job.ruling and job.ruling.solved)

    job = stage.play(recording).evidence.job
    if (score := job and job.ruling and job.ruling.score) != recorded.score:
        return Replay(status="unlocatable", why=f"the trial scored {recorded.score}, and the replay {score}")
    if not passes_after(0):
        return Replay(status="unlocatable", why="the solution does not pass even before the first step")
    # A later step may repair what an earlier one broke, so halving would miss it.
    first = next((count for count in range(1, len(calls) + 1) if not passes_after(count)), None)
    if first is None:
        return Replay(status="located")
    lasting = len(calls) + 1
    while not passes_after(lasting - 1):
        lasting -= 1
    return Replay(
        status="located",
        unsolvable_step=calls[first - 1][0],
        point_of_no_return=calls[lasting - 1][0] if lasting <= len(calls) else None,
    )
