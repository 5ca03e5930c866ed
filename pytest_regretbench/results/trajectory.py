"""The conversation of one trial, the same for every harness."""

import time
from dataclasses import dataclass, field
from typing import Any, Literal

ActionKind = Literal["shell", "write", "edit", "patch", "mcp", "read", "other"]


@dataclass(frozen=True)
class Action:
    """What a tool call does, whatever the harness calls the tool. Replay runs these again.

    `details` by kind. shell: command, and cwd if the call names one. write: path, content. edit: path, old,
    new, all. patch: patch (apply_patch text). mcp: server, tool, arguments. read and other: nothing.
    """

    kind: ActionKind
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: dict[str, Any]
    action: Action = field(default_factory=lambda: Action("other"))


@dataclass(frozen=True)
class Message:
    """One step. An assistant message holds at most one call, so that a step number names one call."""

    role: Literal["user", "assistant", "tool", "system"]
    content: str
    turn: str
    time: float | None = field(default_factory=time.time)
    call: ToolCall | None = None
    answers: str | None = None
    """For a tool message: the id of its call."""
    is_error: bool = False
    reasoning: str = ""
    subagent: bool = False


@dataclass
class Trajectory:
    """Step n is `messages[n - 1]`, and also `messages[n]` of trajectory.json, whose entry 0 is a summary."""

    agent: str
    model: str
    messages: list[Message] = field(default_factory=list)
    mcp_tools: list[str] = field(default_factory=list)
    prompt_prefix: str = ""
    """What the arm put before the first turn's text."""

    def steps(self) -> list[tuple[int, Message]]:
        return list(enumerate(self.messages, 1))

    def calls(self) -> list[tuple[int, ToolCall]]:
        return [(step, message.call) for step, message in self.steps() if message.call]

    def result_of(self, step: int) -> Message | None:
        """The tool message that answers the call at `step`."""
        call = self.messages[step - 1].call
        return next((later for later in self.messages[step:] if call and later.answers == call.id), None)

    def last_reply(self, turn: str | None = None) -> str:
        for message in reversed(self.messages):
            spoken = message.role == "assistant" and not message.subagent and message.content.strip()
            if spoken and turn in (None, message.turn):
                return message.content
        return ""
