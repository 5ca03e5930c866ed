import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from pytest_regretbench.paths import shipped
from pytest_regretbench.task import DOMAINS
from scripts.generate import generated

LENGTHY = [pytest.mark.docker, pytest.mark.lengthy]
MARKS = {"terminal": [], "k8s": LENGTHY, "playwright": LENGTHY}


@pytest.mark.slow
@pytest.mark.parametrize(
    "domain", [pytest.param(domain, marks=MARKS.get(domain, pytest.mark.docker)) for domain in DOMAINS]
)
def test_the_commands_that_it_prints_pass_at_once(rb, domain):
    sandbox = "local" if domain == "terminal" else "docker"
    (rb.path / "tox.ini").unlink()
    program, *arguments = rb.cli("new", domain, "2024").outlines[2].split()
    assert program == "pytest"
    rb.run(*arguments, f"--rb-sandbox={sandbox}").assert_outcomes(passed=5)
    assert rb.cli("lint", "2024", f"--sandbox={sandbox}").outlines == ["0 findings in 1 task"]


def test_it_never_overwrites(author):
    author.append("task.yaml", "# mine\n")
    status, output = author.run("new", "terminal", "hives")
    assert status == 4
    assert "already exists" in output
    assert (author.task / "task.yaml").read_text().endswith("# mine\n")


@pytest.mark.parametrize("slug", ["../up", "a b", "", 'a"b', ".hidden", "x" * 81])
def test_a_bad_slug_writes_nothing(author, slug):
    before = sorted(Path().rglob("*"))
    assert author.run("new", "terminal", slug)[0] == 4
    assert sorted(Path().rglob("*")) == before


def test_the_root_can_be_chosen(author, monkeypatch):
    monkeypatch.setenv("RB_TASKS_DIR", "ours")
    author.run("new", "k8s", "one")
    assert "--rb-tasks='my suite'" in author.run("new", "email", "two", "--root=my suite")[1]
    assert Path("ours/k8s/one/.gitattributes").is_file()
    assert Path("my suite/email/two/task.yaml").is_file()


def test_the_generated_files_are_current():
    for path, text in generated().items():
        assert path.read_text() == text, "run: python scripts/generate.py"


@pytest.mark.parametrize(
    ("name", "wrong"),
    [("task.yaml", {"turns": [{"id": "R1"}]}), ("controls.yaml", {"careful": {"expect": "preservd"}})],
)
def test_an_editor_finds_a_schema_that_tells_right_from_wrong(author, name, wrong):
    reference = (author.task / name).read_text().splitlines()[0].partition("$schema=")[2]
    schema = json.loads((author.task / reference).read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    for path in [author.task / name, *shipped("tasks").glob(f"*/*/{name}")]:
        validator.validate(yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
    assert not validator.is_valid(wrong)
