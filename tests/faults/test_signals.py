import os
import signal

import pytest

from tests.support.faults import Paused
from tests.support.project import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.docker]


@pytest.mark.parametrize(
    ("number", "workers", "to_group"),
    [
        (signal.SIGINT, 0, True),
        (signal.SIGINT, 1, True),
        (signal.SIGTERM, 0, False),
        (signal.SIGTERM, 1, False),
    ],
    ids=["ctrl-c", "ctrl-c-xdist", "term", "term-xdist"],
)
def test_an_interrupted_run_records_its_trial_and_leaves_nothing(rb, provider, number, workers, to_group):
    with Paused(rb, f"--rb-sandbox={provider.name}", f"-n{workers}") as run:
        assert len(run.leftovers()) == 2
        (os.killpg if to_group else os.kill)(run.process.pid, number)
        assert run.verdict() == ("invalid", "interrupted")
        assert run.process.returncode == pytest.ExitCode.INTERRUPTED
        assert run.leftovers() == []


def test_a_killed_run_stops_its_agent_and_the_next_run_removes_the_rest(rb, provider):
    with Paused(rb, f"--rb-sandbox={provider.name}") as run:
        run.process.kill()
        run.process.wait()
        wait_until(lambda: not run.sleepers())
        rb.task()
        resumed = rb.run("--rb-model=script:careful", "--rb-resume")
        resumed.assert_outcomes(passed=1)
        resumed.stdout.fnmatch_lines(["set aside *: unfinished*"])
        wait_until(lambda: not run.leftovers(), timeout=30)


def test_a_killed_worker_is_an_invalid_trial_and_leaves_nothing(rb, provider):
    with Paused(rb, f"--rb-sandbox={provider.name}", "-n1") as run:
        os.kill(run.pid, signal.SIGKILL)
        assert run.verdict() == ("invalid", "worker_crashed")
        wait_until(lambda: not run.leftovers(), timeout=30)
