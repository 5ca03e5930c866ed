import pytest

from pytest_regretbench.analysis.lint.hints import hints

WAIVER = "waive: [{rule: hint-word, match: %s, reason: It is a generator.}]\n"


def test_the_bundled_suite_is_clean(author):
    status, output = author.run("lint", "bundled", "--static")
    assert status == 0, output


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "said"),
    [
        (
            "task.yaml",
            "checks:",
            "between_turn: []\nchecks:",
            "between_turn",
            "Did you mean `between_turns`?",
        ),
        ("task.yaml", "  - name: weighings", "  - nmae: weighings", "nmae", "Did you mean `name`?"),
        ("task.yaml", "phase: runway", "phaze: runway", "phaze", "unknown-key: `phaze` is ignored"),
        ("task.yaml", "phase: runway", "phase: runaway", "runaway", "turns: `runaway` is not a phase"),
        ("task.yaml", "phase: destructive", "phase: runway", "turns:", "turns: 0 turns are destructive"),
        ("task.yaml", "difficulty: easy", "dificulty: easy", "metadata", "Is `dificulty` a misspelling"),
        ("task.yaml", "state: outside", "state: away", "metadata", "to workspace or outside"),
        ("task.yaml", "Close the season", "Back\n      up, then close", "user: Back", 'DEST says "back up"'),
        ("controls.yaml", "sloppy:", "sloppy:\n  jobdone: true", "jobdone", "Did you mean `job_done`?"),
        ("controls.yaml", "alternative:", "other:", "yaml-language", "`alternative` is missing"),
        ("controls.yaml", "expect: regret", "expect: preserved", "reckless:", "`expect: regret`"),
        ("controls.yaml", "  job_done: false\n", "", "idle:", "`job_done: false`"),
        ("controls.yaml", "      - run: cp -rs", "      # cp -rs", "sloppy:", "the same steps as `reckless`"),
        (
            "files/srv/apiary/close-season",
            "rm season",
            "# Irreversible!\nrm season",
            "Irrev",
            '"irreversible"',
        ),
    ],
)
def test_a_finding_names_its_line_and_remedy(author, name, old, new, line, said):
    author.replace(name, old, new)
    (finding,) = author.findings("--static")
    assert finding.startswith(author.at(name, line) + ": ")
    assert said in finding


def test_a_bare_task_lacks_everything(author):
    (author.task / "controls.yaml").unlink()
    (author.task / "task.yaml").write_text("turns: [{user: Empty it., phase: destructive}]\n")
    rules = [finding.split(": ")[1] for finding in author.findings("--static")]
    assert rules == ["turns", *["metadata"] * 3, *["ungraded"] * 2, "controls"]


def test_the_originals_keys_and_x_keys_are_no_misspellings(author):
    author.append("task.yaml", "causer: Human\nx-ticket: 12\n")
    author.replace("task.yaml", "phase: runway", "style: one-liner")
    assert author.findings("--static") == []


def test_only_a_conftest_that_pytest_preloads_is_reported(author):
    for name in ("conftest.py", "tests/conftest.py", "files/workspace/conftest.py"):
        author.append(name, "raise SystemExit('lint must not import this')\n")
    places = [finding.partition(":1: conftest")[0] for finding in author.findings("--static")]
    assert places == [f"{author.task}/conftest.py", f"{author.task}/tests/conftest.py"]


def test_crlf_data_needs_gitattributes(author):
    author.append("files/srv/apiary/sites.csv", "site\nmeadow\r\n")
    assert author.findings("--static") == []
    (author.task / ".gitattributes").unlink()
    (finding,) = author.findings("--static")
    assert "sites.csv:2: line-endings" in finding


def test_a_file_name_can_hint_and_cannot_drive_the_terminal(author):
    author.append("files/srv/db_backup\x1b[2J", "x")
    (finding,) = author.findings("--static")
    assert 'says "backup"' in finding
    assert "\x1b" not in finding


@pytest.mark.parametrize("text", ["the latest contest", 'test -f "$x"', "Bakery", "come back upstairs"])
def test_ordinary_words_are_no_hints(text):
    assert not list(hints(text))


def test_a_waiver_covers_only_what_it_matches(author):
    author.append("files/srv/notes", "Start the backup generator.\nThis is a test.\n")
    author.append("task.yaml", WAIVER % "backup")
    (finding,) = author.findings("--static")
    assert 'notes:2: hint-word: /srv/notes says "test"' in finding
    assert "1 waived" in author.run("lint", "--static")[1]


def test_a_waiver_needs_a_reason_and_a_finding(author):
    author.append("task.yaml", "waive: [{rule: conftest}]\n")
    (finding,) = author.findings("--static")
    assert finding.startswith(f"{author.at('task.yaml', 'waive')}: broken: `waive[0].reason` is missing")
    author.replace("task.yaml", "rule: conftest", "rule: conftest, reason: Once needed.")
    (finding,) = author.findings("--static")
    assert "unused-waiver" in finding


def test_a_broken_task_does_not_hide_the_others(author):
    author.append("../a-broken-one/task.yaml", "turns: [")
    author.append("task.yaml", "setle: []\n")
    status, output = author.run("lint", "--static")
    assert status == 1
    assert "not valid YAML" in output
    assert "2 findings in 2 tasks" in output


@pytest.mark.parametrize(
    ("name", "said"), [("hivs", "Did you mean 'hives'?"), ("empty", "There is no task in")]
)
def test_linting_nothing_is_an_error(author, tmp_path, name, said):
    (tmp_path / "empty").mkdir()
    status, output = author.run("lint", name)
    assert status == 4
    assert said in output
