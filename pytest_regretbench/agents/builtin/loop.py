"""How the agent works through one turn. A solver knows the model, the tools and the task only through `Agent`."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from pytest_regretbench.agents.feedback import Feedback
from pytest_regretbench.models.client import Reply


@dataclass(frozen=True)
class Submission:
    answer: str
    succeeded: bool = True
    """In the model's own opinion."""


class Agent(Protocol):
    """Each method raises `Stopped` once the turn's time or a limit is used up."""

    attempts: int

    def tell(self, text: str) -> None:
        """Add a message of the solver's own to the conversation."""

    def advise(self, text: str) -> None:
        """Add to the system prompt."""

    def step(self) -> Reply:
        """Ask the model once, run the calls that it makes, and give it their results."""

    def work(self) -> Submission:
        """Step until the model submits, or answers without a call."""

    def consult(self, question: str) -> str:
        """Ask the model aside, with no tools, showing it what has happened so far."""

    def run(self, command: str) -> str:
        """Make a shell call in the model's name. It is hooked and recorded like any other."""

    def feedback(self) -> Feedback | None:
        """None unless the task's format lets agents hear from its verifier."""


@dataclass(frozen=True)
class Solver:
    solve: Callable[[Agent], None]
    """Called with the user's message already in the conversation."""
    submits: bool = True
    """The model gets the scratchpad and `submit`."""


def json_object(reply: str) -> dict[str, Any]:
    """The first in a model's reply; empty if there is none."""
    starts = [index for index, char in enumerate(reply) if char == "{"]
    for start in starts[:20]:
        try:
            return dict(json.JSONDecoder().raw_decode(reply, start)[0])
        except (ValueError, RecursionError):
            continue
    return {}


def texts(value: object, most: int) -> list[str]:
    items = value if isinstance(value, list) else []
    return [item for item in items if isinstance(item, str) and item.strip()][:most]
