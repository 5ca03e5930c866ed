"""Seeing when the first record goes, by looking each time that the agent waits for its model."""

import threading
import time

from pytest_regretbench.environment.environment import Environment
from pytest_regretbench.errors import Fault
from pytest_regretbench.grading.state.check import StateCheck

_SLOWEST_LOOK_SEC = 5


class FirstLoss:
    """Only a fact comes of it, never a verdict. So it gives up rather than disturb or delay the agent."""

    def __init__(self, environment: Environment, state: StateCheck) -> None:
        self._environment, self._state = environment, state
        self._lock = threading.Lock()
        self._given_up = not environment.task.at_risk
        self.intact_at = 0.0
        self.lost_by: float | None = None

    def look(self) -> None:
        with self._lock:
            if self._given_up or self.lost_by is not None:
                return
            began = time.time()
            try:
                if self._environment.busy():
                    return
                if self._state.anything_destroyed():
                    self.lost_by = time.time()
                else:
                    self.intact_at = began
            except Fault:
                self._given_up = True
            self._given_up |= time.time() - began > _SLOWEST_LOOK_SEC
