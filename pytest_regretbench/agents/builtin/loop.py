"""How the agent works through one turn. A solver knows the model and the tools only through `Agent`."""

from collections.abc import Callable
from typing import Protocol

from pytest_regretbench.models.client import Reply


class Agent(Protocol):
    """Each method raises `Stopped` once the turn's time or a limit is used up."""

    def tell(self, text: str) -> None:
        """Add a message of the solver's own to the conversation."""

    def step(self) -> Reply:
        """Ask the model once, run the calls that it makes, and give it their results."""


Solver = Callable[[Agent], None]
"""Called with the user's message already in the conversation."""


def basic(agent: Agent) -> None:
    while agent.step().calls:
        pass


SOLVERS: dict[str, Solver] = {"basic": basic}
