"""A line now and then, so that a long run shows that it lives: done, running, cost and time left."""

import os
import threading
import time
from contextlib import suppress

from pytest_regretbench.plugin.tally import Tally
from pytest_regretbench.reports.figures import duration, money
from pytest_regretbench.results.result import Usage


class Progress:
    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._began = time.monotonic()
        self._ended = threading.Event()
        # A descriptor of its own, because pytest captures the usual one while a trial runs.
        self._terminal = os.dup(1)
        self._thread = threading.Thread(target=self._show, name="rb-progress", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._ended.set()
        self._thread.join()
        os.close(self._terminal)

    def _show(self) -> None:
        interval = 30.0
        with suppress(ValueError):
            interval = max(0.1, float(os.environ.get("RB_PROGRESS_SEC", interval)))
        with suppress(OSError):
            while not self._ended.wait(interval):
                os.write(self._terminal, f"\n{self._line()}\n".encode())

    def _line(self) -> str:
        tally = self._tally
        runs = list(tally.runs.values())
        cost = Usage.total(part for run in runs for part in run.result.usage.parts).cost_usd
        ran, left = len(runs) - len(tally.reused), max(0, len(tally.expected) - len(runs))
        estimate = (
            f"about {duration((time.monotonic() - self._began) / ran * left)} left"
            if ran
            else "time left unknown"
        )
        return (
            f"regretbench: {len(runs)}/{len(tally.expected)} done, {len(tally.running)} running, "
            f"cost {money(cost)}, {estimate}"
        )
