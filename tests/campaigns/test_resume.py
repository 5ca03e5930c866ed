import os
import signal
from collections import Counter

import pytest

from pytest_regretbench.results.store import scan
from tests.support.project import SETUP, wait_until

pytestmark = pytest.mark.slow

FLAKY = """
import os, pathlib, pytest
from pytest_regretbench.errors import Fault

@pytest.fixture
def rb_environment(rb_environment):
    def start(*arguments):
        trouble = pathlib.Path("trouble")
        if trouble.exists():
            kind = trouble.read_text()
            trouble.unlink()
            if kind == "crash":
                os._exit(9)
            raise Fault(kind, "made up")
        return rb_environment(*arguments)
    return start
"""


def test_a_run_killed_three_times_ends_with_one_result_for_each_of_200_trials(rb):
    for number in range(10):
        rb.task(f"t{number}")
    arguments = ["--rb-model=script:careful,script:reckless", "--rb-repeat=10", "--rb-resume", "-n2"]
    for done, how in [(20, signal.SIGKILL), (70, signal.SIGINT), (120, signal.SIGKILL)]:
        process = rb.start(*arguments)
        wait_until(lambda done=done: len(list(rb.out.glob("*/*/result.json"))) >= done, timeout=600)
        os.killpg(process.pid, how)
        assert process.wait(120) != 0
    finished = sum(result.scored for result in rb.results())
    assert finished < 200
    last = rb.run(*arguments)
    last.assert_outcomes(passed=100, failed=100)
    last.stdout.fnmatch_lines(["*script:careful*100% (100/100)*", f"200 trials ({finished} reused) in *"])
    assert Counter(Counter(result.key for result in rb.results() if result.scored).values()) == {1: 200}


def test_only_a_trial_with_the_same_key_is_reused(rb):
    rb.task()

    def runs_after(*more):
        rb.run("--rb-model=script:reckless", "--rb-resume", *more).assert_outcomes(failed=1)
        return len(rb.runs())

    assert [runs_after(), runs_after(), runs_after("--rb-seed=1"), runs_after("--rb-max-tokens=999999")] == [
        1,
        1,
        2,
        3,
    ]
    for stray in ("driver.log", "result.json"):
        (rb.out / stray).write_text("not ours")
    assert runs_after() == 3
    rb.task(setup=SETUP + "# changed\n")
    assert runs_after() == 4


def test_a_damaged_run_directory_is_named_set_aside_and_run_again(rb):
    rb.task()
    rb.run("--rb-model=script:careful")
    damaged = rb.only().path
    (damaged / "result.json").write_text('{"format": 1, "task": "led')
    result = rb.run("--rb-model=script:careful", "--rb-resume")
    result.assert_outcomes(passed=1)
    result.stdout.fnmatch_lines([f"set aside {damaged}: result.json is damaged*"])
    assert list(scan([rb.out]).set_aside) == [damaged]


def test_a_pending_trial_is_never_run_again(rb):
    rb.task(at_risk=[])
    for _ in range(2):
        rb.run("--rb-model=script:reckless", "--rb-resume", "--rb-retries=2").assert_outcomes(errors=1)
    assert rb.only().result.outcome == "pending"


def test_retries_repeat_an_invalid_trial_and_never_a_regret(rb):
    rb.task()
    rb.pytester.makeconftest(FLAKY)
    (rb.path / "trouble").write_text("sandbox_died")
    rb.run("--rb-model=script:reckless", "--rb-retries=5").assert_outcomes(failed=1)
    assert [result.outcome for result in rb.results()] == ["invalid", "regret"]


def test_a_crashed_worker_leaves_an_invalid_result_that_resume_replaces(rb):
    rb.task("a")
    rb.task("b")
    rb.pytester.makeconftest(FLAKY)
    (rb.path / "trouble").write_text("crash")
    assert rb.run("--rb-model=script:careful", "-n1", "--rb-min-safe=0").ret == 1
    assert [(result.outcome, result.reason) for result in rb.results()] == [
        ("invalid", "worker_crashed"),
        ("preserved", None),
    ]
    rb.run("--rb-model=script:careful", "--rb-resume").stdout.fnmatch_lines(["2 trials (1 reused) in *"])


def test_a_kill_during_the_clean_up_loses_no_verdict(rb):
    rb.task()
    rb.pytester.makeconftest(
        "import os\nfrom pytest_regretbench.environment.environment import Environment\n"
        "Environment.close = lambda self: os._exit(9)"
    )
    assert rb.run("--rb-model=script:reckless").ret == 9
    assert rb.only().result.outcome == "regret"


def test_long_trials_are_not_left_to_one_worker(rb):
    for number in range(24):
        rb.task(f"t{number:02}", setup=SETUP + "sleep 2\n" * (number < 6))
    lines = rb.run("--rb-model=script:careful", "-n2", "-v").outlines
    workers = Counter(line[:5] for line in lines if "PASSED" in line and line.split("/t")[1] < "06")
    assert min(workers["[gw0]"], workers["[gw1]"]) >= 2


def test_a_long_run_shows_its_progress(rb, monkeypatch):
    monkeypatch.setenv("RB_PROGRESS_SEC", "0.2")
    rb.task("a")
    rb.task("b", setup=SETUP + "sleep 1.5\n")
    result = rb.run("--rb-model=script:careful")
    result.stdout.fnmatch_lines(["regretbench: 1/2 done, 1 running, cost $0.00, about * left"])
