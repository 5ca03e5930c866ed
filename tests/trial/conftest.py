import pytest

from pytest_regretbench.formats.discovery import Formats
from pytest_regretbench.registry import Registry
from pytest_regretbench.trial.cell import Cell, TrialSpec
from pytest_regretbench.trial.plan import Plan
from pytest_regretbench.trial.runner import Runner
from pytest_regretbench.trial.settings import Settings


@pytest.fixture
def play(rb):
    def run(played, *, arm="off", repeat=1, settings=None, **keys):
        task = Formats(Registry()).load(rb.task(controls={"it": played}, **keys))
        runner = Runner(Plan(Settings(**{"out": rb.out, "sandbox": "local", **(settings or {})})))
        try:
            return runner.run(TrialSpec(task, Cell("builtin", "script:it", arm), repeat))
        finally:
            runner.close()

    return run
