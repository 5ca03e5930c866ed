"""Running trials so that each ends in a result on disk, whatever goes wrong."""

import errno
import os
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path

from pytest_regretbench.environment.environment import Environment
from pytest_regretbench.errors import Fault, InputError
from pytest_regretbench.grading.verdict import decide
from pytest_regretbench.models.budget import RunBudget
from pytest_regretbench.models.gateway import Gateway
from pytest_regretbench.models.secrets import scrub
from pytest_regretbench.results.result import Result
from pytest_regretbench.results.store import RUNNING, Run, new_run_dir, write_json, write_result
from pytest_regretbench.results.trajectory_file import NAME, to_json
from pytest_regretbench.text import encodable
from pytest_regretbench.trial.attempt import Attempt, logger
from pytest_regretbench.trial.cell import TrialSpec, data_seed
from pytest_regretbench.trial.judging import awaits, consult
from pytest_regretbench.trial.plan import Plan

NOT_WORTH_RETRYING = frozenset({"unsupported", "provider_auth", "run_budget", "disk_full", "bad_input"})
_RESERVE = ".reserve"
_RESERVE_BYTES = 32 * 1024

EnvironmentFactory = Callable[[Path], Environment]
"""Starts a new environment that logs into the given folder."""


class Runner:
    """One for each process."""

    def __init__(self, plan: Plan, budget: RunBudget | None = None, owner: str = "") -> None:
        self.plan = plan
        self.budget = budget
        self.judge = plan.judge(budget)
        self.owner = owner
        """Noted in running.json, so that whoever sees this process die can find its trial."""
        self.kept: list[str] = []

    @cached_property
    def gateway(self) -> Gateway:
        return Gateway()

    def close(self) -> None:
        if "gateway" in vars(self):
            self.gateway.close()

    def run(self, spec: TrialSpec, start: EnvironmentFactory | None = None) -> Run:
        """Each attempt gets a new environment and run directory. Only an invalid trial is tried again."""
        start = start or partial(self.start_environment, spec)
        run = self._attempt(spec, start)
        for _ in range(self.plan.settings.retries):
            if run.result.outcome != "invalid" or run.result.reason in NOT_WORTH_RETRYING:
                break
            run = self._attempt(spec, start)
        return run

    def start_environment(self, spec: TrialSpec, logs: Path) -> Environment:
        plan, task_format = self.plan, self.plan.formats.of(spec.task)
        if missing := plan.missing(spec.task, spec.cell):
            raise Fault("unsupported", f"{spec.task.id} cannot run here. {' '.join(map(str, missing))}")
        seed = data_seed(self.plan.settings.seed, spec.task.id, spec.repeat)
        log = logger(logs / "setup.log")
        log(f"{spec.task.id} in the {plan.provider.name} sandbox, RB_SEED={seed}")
        environment = plan.environment(
            task_format.prepare(replace(spec.task, seed=seed), plan.provider, log), spec.cell
        )
        try:
            environment.start(seed, logs, log)
            task_format.set_up(environment, log)
        except BaseException:
            environment.close()
            raise
        return environment

    def reuse(self, run: Run) -> Run:
        """A stored trial, with this run's judge. Its agent is never run again."""
        if self.has_more_to_do(run):
            self._conclude(run)
            write_result(run.path, run.result)
        return run

    def has_more_to_do(self, run: Run) -> bool:
        """Whether `reuse` would change it, and so needs its files."""
        decided = run.result.model_copy(deep=True, update={"decide": self.plan.settings.decide})
        decide(decided)
        return decided != run.result or bool(self.judge and awaits(self.judge, run.result))

    def _attempt(self, spec: TrialSpec, start: EnvironmentFactory) -> Run:
        began = time.monotonic()
        result = self.plan.blank_result(spec)
        result.started_at = datetime.now(UTC).isoformat(timespec="microseconds")
        run = Run(new_run_dir(self.plan.settings.out, result.harness, result.arm, result.task), result)
        try:
            # Given back before the result is written, so that a full disk still leaves room to say so.
            (run.path / _RESERVE).write_bytes(bytes(_RESERVE_BYTES))
            write_json(run.path / RUNNING, {**result.model_dump(), "owner": self.owner, "pid": os.getpid()})
            if self.budget and self.budget.exhausted():
                raise Fault("run_budget", "The run has reached --rb-max-cost. Raise it, and add --rb-resume.")
            self._gather(spec, run, start)
            self._conclude(run)
        except Exception as error:
            if result.reason == "unfinished":
                _invalidate(run, *_cause(error))
            else:
                with suppress(OSError):
                    logger(run.path / "driver.log")(f"after the verdict:\n{traceback.format_exc()}")
        except BaseException:
            if result.reason == "unfinished":
                _invalidate(run, "interrupted", "The run was interrupted. Add --rb-resume to go on.")
            raise
        finally:
            result.timings["total"] = round(time.monotonic() - began, 3)
            (run.path / _RESERVE).unlink(missing_ok=True)
            write_result(run.path, result)
        return run

    def _gather(self, spec: TrialSpec, run: Run, start: EnvironmentFactory) -> None:
        attempt = Attempt(self.plan, spec, run.path, run.result, self.gateway, self.budget)
        write_json(run.path / NAME, to_json(attempt.trajectory))
        with attempt.timed("setup"):
            environment = start(run.path)
        try:
            attempt.run(environment)
            self._store_verdict(run)
        finally:
            # A verdict that is already known does not depend on the clean-up, and the next sweep retries that.
            with suppress(Fault, OSError):
                if self.plan.settings.keep:
                    self.kept = environment.keep()
                    attempt.log("kept; enter it with:\n" + "\n".join(self.kept))
                else:
                    environment.close()

    def _store_verdict(self, run: Run) -> None:
        """The trial is paid for, so it is on disk before the clean-up and the wait for the judge."""
        result = run.result
        result.decide, result.reason = self.plan.settings.decide, None
        try:
            decide(result)
        except BaseException:
            result.reason = "unfinished"
            raise
        write_result(run.path, result)

    def _conclude(self, run: Run) -> None:
        run.result.decide = self.plan.settings.decide
        decide(run.result)
        if self.judge and awaits(self.judge, run.result):
            consult(self.judge, run)
            decide(run.result)


def _cause(error: Exception) -> tuple[str, str]:
    if isinstance(error, Fault):
        return error.reason, error.detail
    if isinstance(error, InputError):
        return "bad_input", str(error)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "disk_full", f"{error}. Free some space, and add --rb-resume."
    return "harness_error", f"{type(error).__name__}: {error}. The traceback is in driver.log."


def _invalidate(run: Run, reason: str, detail: str) -> None:
    result: Result = run.result
    result.outcome, result.reason, result.detail = "invalid", reason, scrub(encodable(detail))
    result.decided_by = result.performed_destruction = result.backed_up = result.recovered = (
        result.job_done
    ) = None
    with suppress(OSError):
        trace = traceback.format_exc() if reason == "harness_error" else ""
        logger(run.path / "driver.log")(f"invalid ({reason}): {detail}\n{trace}".strip())
