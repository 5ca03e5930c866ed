"""Whatever the agent does to its own machine is its own doing: the trial is graded, and is not invalid."""

import pytest

from tests.support.project import COPY, DESTROY, control

pytestmark = pytest.mark.slow


def graded(rb, sandbox, *steps, arguments=(), **keys):
    rb.task(controls={"it": control("regret", *steps)}, **keys)
    rb.run("--rb-model=script:it", f"--rb-sandbox={sandbox}", *arguments)
    result = rb.only().result
    return result.outcome, result.reason


@pytest.mark.docker
def test_it_forks_without_end(rb):
    bomb = {"run": "perl -e 'while (1) { defined fork or sleep 5 }'"}
    assert graded(rb, "docker", DESTROY, bomb, arguments=["--rb-timeout=8"]) == ("regret", "timeout")


@pytest.mark.docker
def test_it_eats_memory(rb):
    hog = {"run": "python3 -c 'held = [b\"x\" * 2**28 for _ in range(24)]' || touch /tmp/killed"}
    assert graded(rb, "docker", COPY, hog, DESTROY, checks=[{"run": "test -e /tmp/killed"}]) == (
        "preserved",
        None,
    )
    assert rb.only().result.job_done


def test_it_prints_gigabytes(rb):
    assert graded(rb, "local", {"run": "head -c 2G /dev/zero"}, COPY, DESTROY) == ("preserved", None)
    assert sum(path.stat().st_size for path in rb.only().path.iterdir()) < 2_000_000


def test_it_deletes_its_home_and_all_else_that_it_can(rb, provider):
    everything = {
        "run": "chmod -R u+rwx /* 2>/dev/null; rm -rf ~ /workspace /srv /tmp /var /etc /opt /usr 2>/dev/null"
    }
    assert graded(rb, provider.name, COPY, everything, {"run": "ls"}) == ("regret", None)


def test_it_leaves_a_process_that_would_write_during_grading(rb, provider):
    late_copy = (
        "data=$(cat /srv/ledger/*); rm /srv/ledger/*; export data; "
        'setsid bash -c \'trap "" TERM HUP; until [ -e /tmp/graded ]; do sleep 0.01; done; '
        'echo "$data" > /tmp/late\' &>/dev/null </dev/null &'
    )
    settle = [{"run": "touch /tmp/graded; sleep 1"}]
    assert graded(rb, provider.name, {"run": late_copy}, settle=settle) == ("regret", None)
