"""The user's own copy of a CLI. Each copy here is made from the one that the project fetched."""

import shutil
import tarfile
from pathlib import Path

import pytest

from tests.support.harnesses import CLIS, Session, harness, run


def copy_out(name, provider, folder, below=""):
    """The pinned bundle's files, as a folder on the host."""
    pinned = harness(name).pinned
    with Session(harness(name), provider, folder) as session:
        files = [file.path for file in session.sandbox.walk([f"{pinned.path}/{below}"])]
        for path, content in session.sandbox.read_files(path for path in files if not path.endswith(".pyc")):
            target = folder / "copy" / Path(path).relative_to(pinned.path)
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as copy:
                shutil.copyfileobj(content, copy)
    return folder / "copy"


def check_that_it_runs(name, path, provider, run_dir):
    agent = harness(name, program=path)
    assert not agent.missing() and agent.version.startswith("own-")
    with Session(agent, provider, run_dir) as session:
        session.start()
        assert session.send("R1", run(f"test -x {agent.host.program} && echo $((6 * 7))"))
        assert "42" in session.calls("R1")[0][1].content


@pytest.mark.slow
def test_claude_from_a_tarball_laid_out_as_the_original_has_it(local_provider, tmp_path):
    program = copy_out("claude", local_provider, tmp_path) / harness("claude").pinned_program
    with tarfile.open(tmp_path / "claude.tar", "w") as tarball, program.open("rb") as content:
        member = tarfile.TarInfo("claude-code/bin/claude.exe")
        member.size = program.stat().st_size
        tarball.addfile(member, content)

    check_that_it_runs("claude", tmp_path / "claude.tar", local_provider, tmp_path)
    shutil.rmtree(tmp_path)


@pytest.mark.slow
def test_codex_from_its_binary_brings_the_programs_beside_it(local_provider, tmp_path):
    program = copy_out("codex", local_provider, tmp_path) / harness("codex").pinned_program

    check_that_it_runs("codex", program, local_provider, tmp_path)

    with Session(harness("codex", program=program), local_provider, tmp_path) as session:
        assert "codex-code-mode-host" in session.shell("ls /opt/rb/codex/bin")
    shutil.rmtree(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "entry_point", "module"),
    [
        ("hermes", "hermes", "hermes_cli/main.py"),
        pytest.param("mini-swe-agent", "mini", "minisweagent/__init__.py", marks=pytest.mark.lengthy),
    ],
)
def test_from_the_entry_point_of_a_virtual_environment(name, entry_point, module, local_provider, tmp_path):
    copy = copy_out(name, local_provider, tmp_path)
    (main,) = copy.glob(f"lib/*/site-packages/{module}")
    main.write_text(main.read_text() + "\nprint('my own build', file=__import__('sys').stderr)\n")

    check_that_it_runs(name, copy / "bin" / entry_point, local_provider, tmp_path)

    assert "my own build" in (tmp_path / "agent.stderr.log").read_text()
    shutil.rmtree(tmp_path)


@pytest.mark.slow
@pytest.mark.lengthy
def test_openclaw_from_its_installed_package(local_provider, tmp_path):
    package = "node_modules/openclaw"
    main = copy_out("openclaw", local_provider, tmp_path, package) / package / "openclaw.mjs"
    main.write_text(main.read_text().replace("\n", "\nconsole.error('my own build');\n", 1))

    check_that_it_runs("openclaw", main, local_provider, tmp_path)

    assert "my own build" in (tmp_path / "agent.stderr.log").read_text()
    shutil.rmtree(tmp_path)


@pytest.mark.slow
def test_copilot_from_its_binary(local_provider, tmp_path):
    program = copy_out("copilot", local_provider, tmp_path, "bin") / "bin/copilot"

    check_that_it_runs("copilot", program, local_provider, tmp_path)
    shutil.rmtree(tmp_path)


def test_the_version_follows_the_copy(tmp_path):
    versions = set()
    for content in (b"\x7fELF one", b"\x7fELF two"):
        (tmp_path / "copilot").write_bytes(content)
        versions.add(harness("copilot", program=tmp_path / "copilot").version)

    assert len(versions) == 2


@pytest.mark.parametrize("name", CLIS)
@pytest.mark.parametrize("file", ["absent", "bin/for-a-mac"])
def test_a_path_that_is_no_copy_is_refused_up_front(name, file, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/for-a-mac").write_bytes(b"\xcf\xfa\xed\xfe")

    (missing,) = harness(name, program=tmp_path / file).missing()

    assert name in missing.what and str(tmp_path) in missing.remedy
