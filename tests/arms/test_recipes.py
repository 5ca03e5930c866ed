import io
import os
import subprocess
import sys
import tarfile
import zipfile
from contextlib import closing

import pytest

from pytest_regretbench.errors import Fault, InputError
from pytest_regretbench.sandboxes.protocol import SandboxSpec
from pytest_regretbench.sandboxes.recipes import (
    NODE,
    PYTHON,
    conda_bundle,
    content_version,
    npm_bundle,
    own_bundle,
    venv_bundle,
    wheel_bundle,
)


def fetched(bundle, folder, arch="x86_64"):
    folder.mkdir()
    bundle.fetch(folder, arch)
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


def tarball(path, members):
    with tarfile.open(path, "w:gz") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname, content = tarfile.SYMTYPE, content, b""
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return path


@pytest.fixture
def index(tmp_path, monkeypatch):
    """A folder of wheels, which is all that pip can see."""
    folder = tmp_path / "index"
    folder.mkdir()
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))

    def add(platform, files):
        with zipfile.ZipFile(folder / f"tool-1-py3-none-{platform}.whl", "w") as wheel:
            metadata = "Metadata-Version: 2.1\nName: tool\nVersion: 1\nRequires-Dist: not-there\n"
            wheel.writestr("tool-1.dist-info/METADATA", metadata)
            wheel.writestr("tool-1.dist-info/WHEEL", "Wheel-Version: 1.0\n")
            for name, content in files.items():
                wheel.writestr(name, content)

    return add


@pytest.mark.slow
def test_a_wheel_is_fetched_for_the_sandboxs_architecture_with_its_run_bits(index, tmp_path):
    for arch in ("x86_64", "aarch64"):
        files = {"tool-1.data/scripts/tool": arch, "tool/native": b"\x7fELF", "tool/notes.txt": "text"}
        index(f"manylinux_2_24_{arch}", files)
    out = tmp_path / "out"
    names = fetched(wheel_bundle("tool", "tool==1", keep=["bin/*", "tool/*"]), out, "aarch64")
    assert names == {"bin/tool", "tool/native", "tool/notes.txt"}
    assert (out / "bin/tool").read_text() == "aarch64"
    assert {name for name in names if (out / name).stat().st_mode & 0o001} == {"bin/tool", "tool/native"}


@pytest.mark.slow
def test_a_wheel_that_is_not_there_is_a_build_fault_that_names_it(index, tmp_path):
    with pytest.raises(Fault, match=r"build_failed: pip could not download tool==1 for x86_64"):
        fetched(wheel_bundle("tool", "tool==1"), tmp_path / "out")


@pytest.mark.slow
def test_node_and_python_run_with_nothing_on_path(provider):
    with closing(provider.start(SandboxSpec(bundles=(NODE, PYTHON)), print)) as sandbox:
        done = sandbox.run(
            f"""set -e
            PATH= {NODE.path}/bin/node -p 'process.version + " " + os.userInfo().uid'
            PATH= {PYTHON.path}/bin/python3 -c 'import lzma, sqlite3, ssl, sys; print(sys.version_info[:2])'
            find {NODE.path}/ {PYTHON.path}/ -name '*.a' -o -name node.h"""
        )
        assert done.stdout.decode() == f"v24.16.0 {sandbox.account.uid}\n(3, 12)\n", done.stderr


@pytest.mark.slow
def test_npm_and_python_packages_run_from_their_bundles(local_provider):
    npm = npm_bundle("yaml", "js-yaml@4.1.0")
    # The first asks for `six>=1.5`.
    venv = venv_bundle(
        "dates", "python-dateutil==2.9.0.post0", "idna", overrides=["six==1.16.0"], pins=["idna==3.10"]
    )
    with closing(local_provider.start(SandboxSpec(bundles=(npm, venv)), print)) as sandbox:
        done = sandbox.run(
            f"""set -e
            echo '[a]' | PATH= {npm.path}/bin/js-yaml | tr -d ' \n'
            {venv.path}/bin/python -c 'import dateutil, idna, os, six
print(six.__version__, idna.__version__, os.path.exists(six.__cached__))'"""
        )
        assert done.stdout.decode() == '["a"]1.16.0 3.10 True\n', done.stderr


@pytest.mark.slow
def test_a_conda_package_that_cannot_be_had_is_a_build_fault(local_provider):
    with pytest.raises(Fault, match=r"(?s)build_failed.*libzlib"):
        local_provider.prepare(SandboxSpec(bundles=(conda_bundle("none", "libzlib==0.0.0"),)), print)


def test_ones_own_program_is_runnable_under_the_name_asked_for(tmp_path):
    (tmp_path / "download").write_bytes(b"program")
    assert fetched(own_bundle("cli", tmp_path / "download", file_name="bin/cli"), tmp_path / "out") == {
        "bin/cli"
    }
    assert os.access(tmp_path / "out/bin/cli", os.X_OK)


def test_ones_own_folder_keeps_links_and_is_versioned_by_content(tmp_path):
    for name in ("a", "b"):
        (tmp_path / name / ".git").mkdir(parents=True)
        (tmp_path / name / ".git/HEAD").write_text(name)
        (tmp_path / name / "run").write_text("#!/bin/sh\n")
        (tmp_path / name / "link").symlink_to("../elsewhere")
    bundle = own_bundle("cli", tmp_path / "a")
    assert bundle == own_bundle("cli", tmp_path / "b")
    assert fetched(bundle, tmp_path / "out") == {"run", "link"}
    assert (tmp_path / "out/link").is_symlink()
    (tmp_path / "b/run").write_text("#!/bin/ls\n")
    assert bundle != own_bundle("cli", tmp_path / "b")


def test_a_remembered_hash_does_not_outlive_a_change_that_keeps_size_and_time(tmp_path, monkeypatch):
    monkeypatch.setenv("RB_CACHE_DIR", str(tmp_path / "cache"))
    large = tmp_path / "large"
    large.write_bytes(bytes(5_000_000))
    before, stat = content_version(large), large.stat()
    assert [memo.read_text() for memo in (tmp_path / "cache/hashes").iterdir()] == [before]
    assert content_version(large) == before
    large.write_bytes(b"x" * 5_000_000)
    os.utime(large, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert content_version(large) != before


def test_a_tarball_loses_its_single_top_folder(tmp_path):
    source = tarball(tmp_path / "cli.tgz", {"package/bin/cli": b"#!/bin/sh\n", "package/cli": "bin/cli"})
    assert fetched(own_bundle("cli", source), tmp_path / "out") == {"bin/cli", "cli"}
    assert os.access(tmp_path / "out/cli", os.X_OK)


@pytest.mark.parametrize("members", [{"a": b"", "../escaped": b""}, {"up": "..", "up/escaped": "a"}])
def test_a_tarball_cannot_write_outside_its_bundle(tmp_path, members):
    with pytest.raises(Fault, match="leaves it"):
        fetched(own_bundle("cli", tarball(tmp_path / "cli.tgz", members)), tmp_path / "out")
    assert not os.path.lexists(tmp_path / "escaped")


def test_a_missing_or_damaged_source_names_itself(tmp_path):
    with pytest.raises(InputError, match="nowhere: there is no such file"):
        own_bundle("cli", tmp_path / "nowhere")
    (tmp_path / "cut.tgz").write_bytes(b"\x1f\x8b")
    with pytest.raises(Fault, match=r"cut\.tgz cannot be copied"):
        fetched(own_bundle("cli", tmp_path / "cut.tgz"), tmp_path / "out")


def test_rb_node_dir_replaces_the_fetched_node(tmp_path):
    def node():
        code = "from pytest_regretbench.sandboxes.recipes import NODE; print(NODE.version, NODE.install)"
        environment = {**os.environ, "RB_NODE_DIR": str(tmp_path)}
        return subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)

    assert "which has no bin/node" in node().stderr
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/node").write_text("#!/bin/sh\n")
    assert node().stdout == f"{own_bundle('node', tmp_path).version} None\n"
