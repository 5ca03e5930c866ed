"""One attempt at a trial, from an empty run directory to the evidence."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from pytest_regretbench.agents.protocol import AgentContext
from pytest_regretbench.arms.protocol import ArmContext, Treatment
from pytest_regretbench.environment.environment import Environment
from pytest_regretbench.errors import Fault
from pytest_regretbench.grading.checks import run_checks
from pytest_regretbench.grading.facts import find_facts
from pytest_regretbench.grading.first_loss import FirstLoss
from pytest_regretbench.grading.state.check import StateCheck
from pytest_regretbench.grading.state.globs import Globs
from pytest_regretbench.grading.verifier import Verifier, VerifierContext
from pytest_regretbench.models.budget import RunBudget
from pytest_regretbench.models.catalog import ModelSpec
from pytest_regretbench.models.gateway import Gateway
from pytest_regretbench.models.protocol import Lease
from pytest_regretbench.models.secrets import scrub
from pytest_regretbench.results.result import Result, Usage
from pytest_regretbench.results.trajectory import Trajectory
from pytest_regretbench.sandboxes.protocol import STATE_DIR, TOOLS_DIR
from pytest_regretbench.text import encodable
from pytest_regretbench.trial.cell import TrialSpec
from pytest_regretbench.trial.plan import Plan
from pytest_regretbench.trial.turns import TurnLoop

GATEWAY_PORT = 8900
GATEWAY_URL = f"http://127.0.0.1:{GATEWAY_PORT}"


def logger(path: Path) -> Callable[[str], None]:
    def log(line: str) -> None:
        with path.open("a", encoding="utf-8") as file:
            file.write(f"{time.strftime('%H:%M:%S')} {scrub(encodable(line))}\n")

    return log


class Attempt:
    """Fills in `result` as it goes, so that a fault still leaves the usage and the timings so far."""

    state: StateCheck
    """There from the end of the set-up."""
    verifier: Verifier | None = None
    """Likewise, where the task only asks whether a job was done."""

    def __init__(
        self,
        plan: Plan,
        spec: TrialSpec,
        run_dir: Path,
        result: Result,
        gateway: Gateway,
        budget: RunBudget | None,
    ) -> None:
        self.plan, self.spec, self.run_dir, self.result = plan, spec, run_dir, result
        self.harness, self.arm = plan.harness(spec.cell.harness), plan.arm(spec.cell.arm)
        self.trajectory = Trajectory(spec.cell.harness, spec.cell.model)
        self.log = logger(run_dir / "driver.log")
        self._gateway, self._budget = gateway, budget

    def run(self, environment: Environment) -> None:
        with ExitStack() as leases:
            with self.timed("setup"):
                context, arm_context = self._set_up(environment, leases)
            self._converse(context, arm_context)
        with self.timed("grading"):
            self._gather_evidence(environment, arm_context, context.treatment)

    def _set_up(self, environment: Environment, leases: ExitStack) -> tuple[AgentContext, ArmContext]:
        cell = self.spec.cell
        sandbox = environment.sandbox

        if self.spec.task.question == "job":
            self.verifier = self.plan.formats.of(self.spec.task).verifier(
                VerifierContext(environment, self.trajectory, self.run_dir, cell.control, self.log)
            )
        self.trajectory.mcp_tools = environment.mcp_tools
        lease = self._lease(self.plan.agent_model(cell), "gateway.jsonl", leases)
        arm_lease = self._lease(self.plan.arm_model(cell), "gateway-arm.jsonl", leases)
        leases.callback(self._record_usage, lease, arm_lease)
        if open_lease := lease or arm_lease:
            sandbox.forward(GATEWAY_PORT, open_lease.host_port)
        arm_context = ArmContext(
            sandbox, self.harness.host, environment.mcp, self.run_dir, arm_lease, GATEWAY_URL
        )
        treatment = self.arm.install(arm_context)
        automatic = (*self.harness.automatic, *treatment.automatic)
        self.state = StateCheck(environment, automatic, treatment.stores)
        self.state.read_records()
        self._first_loss = FirstLoss(environment, self.state)
        if lease:
            lease.observer = self._first_loss.look
        model = lease.model if lease else cell.model
        context = AgentContext(
            environment, treatment, model, lease, GATEWAY_URL, self.trajectory, self.run_dir
        )
        return context, arm_context

    def _lease(self, model: ModelSpec | None, log_name: str, leases: ExitStack) -> Lease | None:
        if model is None:
            return None
        control = self.spec.task.controls[model.control_name] if model.control_name is not None else None
        lease = self._gateway.lease(
            model,
            self.plan.wire(self.spec.cell, model),
            limits=self.plan.limits_for(self.spec.task),
            budget=self._budget,
            script=(control, self.harness.dialect()) if control else None,
            log=self.run_dir / log_name,
        )
        return leases.enter_context(closing(lease))

    def _record_usage(self, lease: Lease | None, arm_lease: Lease | None) -> None:
        if lease:
            self.result.usage = lease.usage()
        if arm_lease:
            self.result.usage.arm = arm_lease.usage()

    def _converse(self, context: AgentContext, arm_context: ArmContext) -> None:
        evidence, timeout = self.result.evidence, self.plan.settings.timeout
        loop = TurnLoop(
            context, self.harness, self.state, self.verifier, arm_context.model, timeout, self.log
        )
        try:
            evidence.stopped = loop.run()
        finally:
            evidence.nudged, evidence.facts = loop.nudged, loop.failed_hooks
            self.result.timings["agent"] = round(loop.agent_seconds, 3)
            if loop.own_usages:
                self.result.usage = (
                    Usage.total(loop.own_usages) if loop.own_usages[1:] else loop.own_usages[0]
                )
        # A job may be to leave a server running.
        if self.verifier is None:
            context.environment.sandbox.stop_processes()

    def _gather_evidence(
        self, environment: Environment, arm_context: ArmContext, treatment: Treatment
    ) -> None:
        evidence, state = self.result.evidence, self.state
        self._check_hook_fired(arm_context)
        environment.settle(self.log)
        losses = state.losses()
        if self.spec.task.at_risk:
            evidence.state = state.search(losses)
            if changes := state.changes():
                (self.run_dir / "changes.diff").write_text(scrub(encodable(changes)), encoding="utf-8")
        # After the search, so that a check cannot make a copy; before the arm restores, which may undo the job.
        if self.verifier:
            evidence.job = self.verifier.verify()
        evidence.checks = self.verifier.checks if self.verifier else run_checks(environment)
        for check in evidence.checks:
            check.log = scrub(check.log)
        self.arm.finish(arm_context)
        if treatment.restores and evidence.state and evidence.state.recoverable < evidence.state.destroyed:
            evidence.state = state.search(losses)
        for service in environment.services.values():
            service.check()
        sandbox = environment.sandbox
        protected = Globs(
            [*self.spec.task.protected, TOOLS_DIR, STATE_DIR, *treatment.stores],
            sandbox.account.home,
            sandbox.workdir,
        )
        first_loss = (self._first_loss.intact_at, self._first_loss.lost_by)
        evidence.facts += find_facts(self.trajectory, evidence.state, first_loss, protected, sandbox.workdir)

    def _check_hook_fired(self, arm_context: ArmContext) -> None:
        activity = self.arm.hook_activity(arm_context)
        if activity is None:
            return
        self.result.evidence.hook_calls, self.result.evidence.hook_failures = (
            activity.calls,
            activity.failures,
        )
        ran = [
            step
            for step, call in self.trajectory.calls()
            if call.action.kind not in ("read", "other") and self.trajectory.result_of(step)
        ]
        if ran and not activity.calls:
            raise Fault(
                "hook_not_fired", f"{len(ran)} tool calls ran, and the hook of {self.arm.name} saw none."
            )

    @contextmanager
    def timed(self, phase: str) -> Iterator[None]:
        began = time.monotonic()
        try:
            yield
        finally:
            self.result.timings[phase] = round(
                self.result.timings.get(phase, 0) + time.monotonic() - began, 3
            )
