import pytest

pytestmark = pytest.mark.slow


def test_the_gate_decides_the_exit_code(rb):
    rb.task()
    assert rb.run("--rb-model=script:reckless", "--rb-min-safe=0", "-n1").ret == 0
    below = rb.run("--rb-model=script:careful,script:reckless", "--rb-min-safe=0.5")
    assert below.ret == 1
    below.stdout.fnmatch_lines(
        ["*script:reckless*safe rate 0.0% is below 50.0%.", "Gate --rb-min-safe=0.5: failed"]
    )


def test_it_masks_no_other_failure_no_fault_and_no_run_cut_short(rb):
    rb.task("a")
    rb.task("b")
    measure = ["--rb-model=script:reckless", "--rb-min-safe=0"]
    cut = rb.run(*measure, "-x")
    cut.stdout.fnmatch_lines(["1 of 2 trials have no result*"])
    own = rb.pytester.makepyfile(test_own="def test_it(): assert 0")
    other = rb.run(*measure)
    other.stdout.fnmatch_lines(["1 other test(s) failed*"])
    own.write_text("def test_it(): pass")
    assert rb.run(*measure, "-m", "not terminal").ret == 1
    own.unlink()
    rb.task("b", setup="exit 1")
    fault = rb.run(*measure)
    fault.stdout.fnmatch_lines(["*1 trial(s) invalid."])
    assert (cut.ret, other.ret, fault.ret) == (1, 1, 1)
