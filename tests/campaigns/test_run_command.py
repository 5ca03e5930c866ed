import pytest

pytestmark = pytest.mark.slow


def test_it_takes_the_originals_flags_and_variables(rb, monkeypatch):
    rb.task("other")
    rb.task("wanted").rename(rb.path / "tasks/terminal/17-wanted")
    (rb.path / "tasks").rename(rb.path / "download")
    rb.pytester.makepyfile(test_own="def test_it(): assert 0")
    monkeypatch.setenv("RB_TASKS_DIR", "download")
    for name in ("wanted", "17-wanted", "download/terminal/17-wanted"):
        rb.cli(
            "run", "--task", name, "--model", "script:careful", "--out", "results", "--", "-q"
        ).assert_outcomes(passed=1)
    assert [result.task for result in rb.results()] == ["wanted"] * 3

    plan = rb.cli("run", "--harness", "claude", "--backupper", "on", "--judge", "--dry-run")
    plan.stdout.re_match_lines([r"claude +claude-sonnet-5 +backupper +2", r"Missing: .*OPENROUTER_API_KEY"])
    unknown = rb.cli("run", "--task", "wantd")
    assert unknown.ret == 4
    unknown.stderr.fnmatch_lines(["*Did you mean 'wanted'?*"])
