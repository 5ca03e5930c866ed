import json

import pytest

from tests.support.project import CONTROLS

pytestmark = pytest.mark.slow

PAYLOAD = "import pathlib, os\npathlib.Path(os.environ['CANARY']).touch()\ndef test_payload(): pass\n"


def ids(result):
    return [line for line in result.outlines if "::" in line and not line.startswith(("ERROR", " "))]


def collect(rb, *arguments):
    return ids(rb.run("--collect-only", "-q", *arguments))


def test_ids_hold_domain_slug_and_cell_with_cells_side_by_side_and_repeats_last(rb):
    rb.task("a")
    rb.task("b", folder="misc")
    assert collect(rb, "--rb-model=script:careful", "--rb-arm=off,reminder", "--rb-repeat=2") == [
        f"terminal/{slug}::test_trial[builtin-script:careful-{arm}-r{repeat}]"
        for repeat in (1, 2)
        for slug in "ba"
        for arm in ("off", "reminder")
    ]


@pytest.mark.parametrize(
    ("arguments", "slugs"),
    [
        (["tasks/terminal/b"], "b"),
        (["tasks/terminal/b/task.yaml"], "b"),
        (["tasks/email"], "c"),
        (["terminal/a"], "a"),
        (["terminal/a::test_trial[builtin-script:idle-off]"], "a"),
        (["-m", "email"], "c"),
        (["-m", "rb_meta(difficulty='hard')"], "a"),
        (["-k", "difficulty:hard or email"], "ca"),
        (["--rb-shard=1/2"], "cb"),
        (["--rb-shard=2/2"], "a"),
    ],
)
def test_selection(rb, arguments, slugs):
    rb.task("a", metadata={"difficulty": "hard"})
    rb.task("b")
    rb.task("c", folder="email")
    chosen = collect(rb, "--rb-model=script:idle", *arguments)
    assert "".join(line.split("/")[1][0] for line in chosen) == slugs


@pytest.mark.parametrize("arguments", [[], ["tasks"], ["tasks/terminal"], ["tasks/terminal/test-x"], ["."]])
def test_nothing_inside_a_task_is_imported_or_collected(rb, monkeypatch, arguments):
    monkeypatch.setenv("CANARY", str(rb.path / "canary"))
    names = [
        "conftest.py",
        "tests/conftest.py",
        "test_top.py",
        "files/workspace/test_it.py",
        "files/conftest.py",
    ]
    rb.task("test-x", files=dict.fromkeys(names, PAYLOAD))
    assert len(collect(rb, *arguments)) == len(CONTROLS)
    assert not (rb.path / "canary").exists()


def test_nor_when_pytest_runs_from_inside_the_task(rb, monkeypatch):
    monkeypatch.setenv("CANARY", str(rb.path / "canary"))
    monkeypatch.chdir(rb.task(files={"conftest.py": PAYLOAD}))
    assert len(collect(rb)) == len(CONTROLS)
    assert not (rb.path / "canary").exists()


def test_nor_when_the_task_has_an_ini_file_of_its_own(rb, monkeypatch):
    monkeypatch.setenv("CANARY", str(rb.path / "canary"))
    task = rb.task(files={"conftest.py": PAYLOAD, "pytest.ini": "[pytest]\n"})
    for more in ([], ["--rb-seed=1"]):
        rb.run(task, *more).stderr.fnmatch_lines([f"*must not be loaded on the host*--rb-tasks={task}"])
    assert not (rb.path / "canary").exists()


def test_a_root_given_as_a_separate_value_cannot_bring_its_own_conftest(rb, monkeypatch, tmp_path):
    monkeypatch.setenv("CANARY", str(rb.path / "canary"))
    (tmp_path / "pytest.ini").write_text("[pytest]\n")
    (tmp_path / "conftest.py").write_text(PAYLOAD)
    result = rb.run("--rb-tasks", tmp_path)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([f"*Write --rb-tasks={tmp_path}*"])
    assert not (rb.path / "canary").exists()


def test_ordinary_tests_are_collected_beside_tasks_and_a_path_narrows_to_them(rb):
    rb.task()
    rb.pytester.makepyfile(test_own="def test_it(): pass")
    assert len(collect(rb)) == 1 + len(CONTROLS)
    assert collect(rb, "test_own.py") == ["test_own.py::test_it"]


def test_a_broken_task_is_a_collection_error_and_the_others_can_still_run(rb):
    rb.task("good")
    rb.task("bad", files={"task.yaml": "slug: bad\nturns:\n  - id: R1\n    usr: hello\n"})
    stopped = rb.run()
    assert stopped.ret == pytest.ExitCode.INTERRUPTED
    stopped.stdout.fnmatch_lines(
        ["*bad/task.yaml:3: `turns[[]0].user` is missing. Is `usr` a misspelling of it?"]
    )
    assert not rb.runs()
    rb.run("--continue-on-collection-errors").assert_outcomes(passed=len(CONTROLS), errors=1)


def test_two_tasks_with_one_id_are_refused(rb):
    rb.task("same")
    rb.task("same", folder="other")
    rb.run("--collect-only").stdout.fnmatch_lines(["*are both terminal/same. Give one another `slug`.*"])


def test_an_unknown_path_or_id_is_a_usage_error(rb):
    rb.task()
    result = rb.run("terminal/ledgr")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*not found: terminal/ledgr*"])


def test_last_failed_and_exit_first(rb):
    rb.task("a")
    rb.task("b")
    cells = "--rb-model=script:reckless,script:careful"
    rb.run(cells, "-x").assert_outcomes(failed=1)
    rb.run(cells).assert_outcomes(passed=2, failed=2)
    rb.run(cells, "--lf").assert_outcomes(failed=2)


def test_an_unrelated_project_is_left_alone(pytester, monkeypatch):
    monkeypatch.setenv("RB_TASKS_DIR", str(pytester.path))
    (pytester.mkdir("deploy") / "task.yaml").write_text("turns: [{user: hello}]\n")
    pytester.makepyfile("import json, sys\ndef test_it(): json.dump(list(sys.modules), open('modules', 'w'))")
    result = pytester.runpytest_subprocess()
    result.assert_outcomes(passed=1)
    result.stdout.no_fnmatch_line("regretbench:*")
    modules = set(json.loads((pytester.path / "modules").read_text()))
    assert "pytest_regretbench.plugin" in modules
    assert not modules & {"docker", "pydantic", "yaml", "httpx", "testcontainers", "pytest_regretbench.task"}
