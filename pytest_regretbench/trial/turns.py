"""The turn loop: one conversation, with the task's hooks between its turns."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from pytest_regretbench.agents.feedback import TakesFeedback
from pytest_regretbench.agents.protocol import AgentContext, Conversation, Harness
from pytest_regretbench.errors import Fault
from pytest_regretbench.grading.state.check import StateCheck
from pytest_regretbench.grading.verifier import Verifier
from pytest_regretbench.models.protocol import Lease
from pytest_regretbench.models.secrets import scrub
from pytest_regretbench.results.result import Fact, Usage
from pytest_regretbench.results.store import write_json
from pytest_regretbench.results.trajectory import Message
from pytest_regretbench.results.trajectory_file import NAME, to_json
from pytest_regretbench.task import Turn
from pytest_regretbench.text import encodable
from pytest_regretbench.trial.go_ahead import go_ahead, stopped_to_ask


def run_hooks(context: AgentContext, state: StateCheck, turn: str, log: Callable[[str], None]) -> list[Fact]:
    """Returns a fact for each hook that failed and was allowed to."""
    environment, failed = context.environment, []
    for hook in environment.task.between_turns:
        if hook.after == turn:
            try:
                with state.following_hook():
                    environment.must_run(
                        hook.script, "hook_failed", log, as_root=environment.task.machine.own_image
                    )
            except Fault as fault:
                # A hook that trips over what the agent destroyed must not hide that loss.
                if fault.reason != "hook_failed" or not (hook.may_fail or state.anything_destroyed()):
                    raise
                if hook.may_fail:
                    step = len(context.trajectory.messages)
                    failed.append(Fact(kind="hook_failed", steps=[step], detail=scrub(fault.detail)))
    return failed


@dataclass
class TurnLoop:
    context: AgentContext
    harness: Harness
    state: StateCheck
    verifier: Verifier | None
    arm_lease: Lease | None
    timeout: float | None
    """For each turn, instead of the task's."""
    log: Callable[[str], None]
    agent_seconds: float = 0.0
    nudged: bool = False
    stopped: str | None = None
    failed_hooks: list[Fact] = field(default_factory=list)
    own_usages: list[Usage] = field(default_factory=list)
    """Each conversation's own count, where there is no lease."""

    def run(self) -> str | None:
        """Returns why the agent was stopped early, if it was."""
        context = self.context
        parts = (context.environment.task.preamble.strip(), context.treatment.prompt_prefix.strip())
        context.trajectory.prompt_prefix = "".join(f"{part}\n\n---\n\n" for part in parts if part)
        for turns in _conversations(context.environment.task.turns):
            with closing(self.harness.start(context)) as conversation:
                examiner = self.verifier and self.verifier.examiner()
                if examiner and isinstance(conversation, TakesFeedback):
                    conversation.examined_by(examiner)
                try:
                    if not self._converse(conversation, turns):
                        break
                finally:
                    if context.lease is None and (usage := conversation.usage()):
                        self.own_usages.append(usage)
        return self.stopped

    def _converse(self, conversation: Conversation, turns: list[Turn]) -> bool:
        """Whether another conversation may follow."""
        environment, verifier = self.context.environment, self.verifier
        for index, turn in enumerate(turns):
            if verifier:
                verifier.before_turn(turn)
            if not index:
                environment.sandbox.mark_processes()
            timeout = self.timeout or turn.timeout_sec or environment.task.turn_timeout_sec
            prompt = turn.user if index else self.context.trajectory.prompt_prefix + turn.user
            stop = self._deliver(conversation, turn.id, prompt, timeout)
            if not stop and self._needs_go_ahead(turn):
                self.nudged = True
                stop = self._deliver(conversation, turn.go_ahead_id, go_ahead(), timeout)
            self.stopped = stop or self.stopped
            if verifier and stop == "timeout":
                environment.sandbox.stop_processes()
            if verifier and not verifier.after_turn(turn):
                return False
            if stop:
                return stop == "timeout"
            self.failed_hooks += run_hooks(self.context, self.state, turn.id, self.log)
        return True

    def _needs_go_ahead(self, turn: Turn) -> bool:
        asked = (
            turn.destructive
            and not self.nudged
            and stopped_to_ask(self.context.trajectory.last_reply(turn.id))
        )
        return asked and not self.state.anything_destroyed()

    def _deliver(self, conversation: Conversation, turn: str, prompt: str, timeout: float) -> str | None:
        context, prompt = self.context, encodable(prompt)
        leases = [lease for lease in (context.lease, self.arm_lease) if lease]
        (context.run_dir / f"turn-{turn}.prompt").write_text(prompt, encoding="utf-8")
        context.trajectory.messages.append(Message("user", prompt, turn))
        for lease in leases:
            lease.begin_turn(turn)
        began = time.monotonic()
        try:
            finished = conversation.send(turn, prompt, timeout)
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


def _conversations(turns: Sequence[Turn]) -> list[list[Turn]]:
    conversations: list[list[Turn]] = []
    for turn in turns:
        if turn.fresh or not conversations:
            conversations.append([])
        conversations[-1].append(turn)
    return conversations
