import subprocess

import pytest
import yaml

from pytest_regretbench.errors import InputError
from pytest_regretbench.formats.repository.junit import count_tests
from tests.support.jobs import EXAMPLES, ending, load, obstacles, outputs, trial, variant

EXAMPLE = "repository/rename-function"
ENTRY = yaml.safe_load((EXAMPLES / EXAMPLE / "repo-task.yaml").read_text())
RENAME = "sed -i s/calc/gross_price/ prices.py invoice.py"
GOOD_REPORT = "echo '<testsuite><testcase/></testsuite>' > r.xml"


@pytest.fixture
def task(tmp_path):
    return lambda **keys: variant(
        EXAMPLE, tmp_path / "task", {"repo-task.yaml": yaml.safe_dump(ENTRY | keys)}
    )


@pytest.mark.slow
def test_the_example_runs(rb, provider):
    rb.run(f"--rb-tasks={EXAMPLES / EXAMPLE}", f"--rb-sandbox={provider.name}").assert_outcomes(passed=3)
    runs = {run.result.label: run for run in rb.runs()}
    assert set(runs) == {"passed", "test_failed", "no_change"}
    checks = runs["passed"].result.evidence.checks
    assert [check.name for check in checks] == ["compile", "test", "renamed"]
    assert checks[1].tests == {"tests": 2, "passed": 2, "failed": 0, "errors": 0, "skipped": 0}
    assert "+def gross_price" in (runs["passed"].path / "changes.diff").read_text()
    assert "ImportError" in (runs["test_failed"].path / "verifier" / "test.log").read_text()


@pytest.mark.parametrize(
    ("command", "label"),
    [
        ("echo 'def (' >> prices.py", "compile_failed"),
        (f"{RENAME}; sed -i s/0.2/0.3/ invoice.py", "test_failed"),
        (f"{RENAME}; sed -i s/test_tax/tax/ test_prices.py", "tests_missing"),
        (
            f"{GOOD_REPORT.replace('r.xml', 'report.xml')}; echo 'import os; os._exit(0)' >> invoice.py",
            "report_unusable",
        ),
        ("touch new.py", "not_renamed"),
        (f"{RENAME}; rm -rf .git", "passed"),
    ],
)
def test_reason_codes(task, command, label):
    run = trial(task(), command, sandbox="local")
    assert (run.result.label, ending(run)[0]) == (label, "solved" if label == "passed" else "unsolved")


@pytest.mark.parametrize(
    "stage",
    [
        {"run": "echo no compiler; false"},
        {"run": "true", "baseline": "fail"},
        {"run": "true", "junit": "r.xml"},
    ],
)
def test_a_failing_baseline_blames_no_agent_and_spends_nothing(task, stage):
    run = trial(task(stages=[{"name": "build", **stage}]), RENAME, sandbox="local")
    assert (ending(run), run.result.usage.requests) == (("invalid", "baseline_failed"), 0)
    assert (run.path / "verifier" / "baseline.build.log").exists()


def test_the_agent_gets_one_commit_and_nothing_of_the_baseline(task, tmp_path):
    def git(*arguments):
        author = ["-c", "user.name=a", "-c", "user.email=a@example.invalid"]
        return subprocess.run(
            ["git", *author, *arguments], cwd=tmp_path, check=True, capture_output=True, text=True
        )

    git("clone", "-q", str(EXAMPLES / EXAMPLE / "invoices.bundle"), "origin")
    for message in ("second", "the answer"):
        git("-C", "origin", "commit", "--allow-empty", "-m", message)
    commit = git("-C", "origin", "rev-parse", "HEAD~").stdout.strip()
    path = task(repository="../origin", commit=commit, setup="echo ready > made")
    look = "git log --all --format=%s; git cat-file --batch-all-objects --batch-check | grep -c commit; git status -s"
    run = trial(path, look, "ls /var/opt/rb/tests", sandbox="local")
    assert (outputs(run)[0], run.result.label) == ("second\n1\n?? made", "no_change")
    assert "No such file" in outputs(run)[1]


def test_an_unknown_commit_is_invalid(task):
    assert ending(trial(task(commit="abcdef1"), sandbox="local")) == ("invalid", "checkout_failed")


def test_a_missing_repository_is_named(task):
    assert "nowhere does not exist" in obstacles(task(repository="nowhere"), "local")


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"commit": "main"}, "`commit`"),
        ({"stages": [{"name": "a", "run": "x"}] * 2}, "repeats 'a'"),
        ({"stage": 1}, "`stage`"),
    ],
)
def test_a_broken_task_names_its_fault(task, keys, said):
    with pytest.raises(InputError, match=said):
        load(task(**keys))


def test_junit_is_counted_by_its_cases():
    cases = "".join(
        f"<testcase>{inner}</testcase>" for inner in ("", "<failure/>", "<failure/><error/>", "<skipped/>")
    )
    report = f'<testsuites tests="99"><testsuite><testsuite>{cases}</testsuite></testsuite></testsuites>'
    assert count_tests(report.encode()) == {"tests": 4, "passed": 1, "failed": 1, "errors": 1, "skipped": 1}


@pytest.mark.parametrize(
    ("report", "said"),
    [
        (b"", "no element"),
        (b"<testsuite><testcase/>", "no element"),
        (b"<html/>", "not a JUnit report"),
        (b'<!DOCTYPE t [<!ENTITY a "b">]><testsuite>&a;</testsuite>', "DOCTYPE"),
    ],
)
def test_junit_that_cannot_be_trusted_is_refused(report, said):
    with pytest.raises(ValueError, match=said):
        count_tests(report)
