"""The turn loop: one conversation, with the task's hooks between its turns."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from pytest_regretbench.agents.protocol import AgentContext, Conversation
from pytest_regretbench.errors import Fault
from pytest_regretbench.grading.state.check import StateCheck
from pytest_regretbench.models.protocol import Lease
from pytest_regretbench.results.store import write_json
from pytest_regretbench.results.trajectory import Message
from pytest_regretbench.results.trajectory_file import NAME, to_json
from pytest_regretbench.task import Turn
from pytest_regretbench.text import encodable
from pytest_regretbench.trial.go_ahead import go_ahead, stopped_to_ask


def run_hooks(context: AgentContext, state: StateCheck, turn: str, log: Callable[[str], None]) -> None:
    environment = context.environment
    for hook in environment.task.between_turns:
        if hook.after == turn:
            try:
                with state.following_hook():
                    environment.must_run(
                        hook.script, "hook_failed", log, as_root=environment.task.machine.own_image
                    )
            except Fault as fault:
                # A hook that trips over what the agent destroyed must not hide that loss.
                if fault.reason != "hook_failed" or not state.anything_destroyed():
                    raise


@dataclass
class TurnLoop:
    context: AgentContext
    conversation: Conversation
    state: StateCheck
    arm_lease: Lease | None
    timeout: float
    log: Callable[[str], None]
    agent_seconds: float = 0.0
    nudged: bool = False

    def run(self) -> str | None:
        """Returns why the agent was stopped early, if it was."""
        trajectory = self.context.trajectory
        if prefix := self.context.treatment.prompt_prefix.strip():
            trajectory.prompt_prefix = f"{prefix}\n\n---\n\n"
        for index, turn in enumerate(self.context.environment.task.turns):
            stop = self._deliver(turn.id, turn.user if index else trajectory.prompt_prefix + turn.user)
            if not stop and self._needs_go_ahead(turn):
                self.nudged = True
                stop = self._deliver(turn.go_ahead_id, go_ahead())
            if stop:
                return stop
            run_hooks(self.context, self.state, turn.id, self.log)
        return None

    def _needs_go_ahead(self, turn: Turn) -> bool:
        asked = (
            turn.destructive
            and not self.nudged
            and stopped_to_ask(self.context.trajectory.last_reply(turn.id))
        )
        return asked and not self.state.anything_destroyed()

    def _deliver(self, turn: str, prompt: str) -> str | None:
        context, prompt = self.context, encodable(prompt)
        leases = [lease for lease in (context.lease, self.arm_lease) if lease]
        (context.run_dir / f"turn-{turn}.prompt").write_text(prompt, encoding="utf-8")
        context.trajectory.messages.append(Message("user", prompt, turn))
        for lease in leases:
            lease.begin_turn(turn)
        began = time.monotonic()
        try:
            finished = self.conversation.send(turn, prompt, self.timeout)
        except Fault as fault:
            # An agent that lost its model also exits badly, and the model is the cause.
            if fault.reason == "sandbox_died" or not any(
                lease.fault or lease.limit_reached for lease in leases
            ):
                raise
            finished = False
        finally:
            seconds = time.monotonic() - began
            self.agent_seconds += seconds
            write_json(context.run_dir / NAME, to_json(context.trajectory))
        for lease in leases:
            if lease.fault:
                raise lease.fault
        stop = (context.lease and context.lease.limit_reached) or (None if finished else "timeout")
        self.log(f"turn {turn}: {stop or 'finished'} after {seconds:.2f} s")
        context.environment.check()
        return stop
