"""The set-up scripts on a Mac and on Ubuntu, by imitation: each program that they would call only notes the call."""

import os
import pty
import shutil
import subprocess

import pytest

from pytest_regretbench.sandboxes.local.provider import LocalProvider
from pytest_regretbench.sandboxes.protocol import SandboxSpec
from pytest_regretbench.settings import Settings
from tests.support.jobs import write
from tests.support.project import REPOSITORY

REAL = ("bash", "cat", "cksum", "cut", "dirname", "mkdir", "rm", "tee", "touch")
MAC = {"uname": "echo Darwin", "id": "echo 501", "docker": "echo arm64"}
UBUNTU = {"uname": "echo Linux", "id": "echo 1000", "apt-get": "", "sudo": 'shift; "$@"', "bwrap": ""}
UBUNTU |= {"apparmor_parser": "touch allowed"}
PROFILE = "apparmor/regretbench-bwrap"


@pytest.fixture
def script(tmp_path):
    shutil.copytree(REPOSITORY / "scripts", tmp_path / "scripts")
    write(tmp_path, {"pyproject.toml": "", "restricted": "1", "apparmor/other": "", "bin/.keep": ""})
    with (tmp_path / "scripts/setup.sh").open("a") as setup:
        setup.write(
            f"PATH={tmp_path}/bin APPARMOR={tmp_path}/apparmor USERNS_RESTRICTED={tmp_path}/restricted\n"
        )
    for name in REAL:
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))

    def run(name, programs, typed=None, **variables):
        python = "case $1 in *probe*) [ -e allowed ] ;; esac"
        for path, body in {**programs, "../.venv/bin/python": python}.items():
            note = f'echo "${{0##*/}} $*" >> {tmp_path}/calls'
            (write(tmp_path / "bin", {path: f"#!/bin/sh\n{note}\n{body}\n"}) / path).chmod(0o755)
        keyboard, terminal = pty.openpty()
        os.write(keyboard, f"{typed}\n".encode())
        done = subprocess.run(
            [tmp_path / "scripts" / name],
            env={"PATH": str(tmp_path / "bin"), **variables},
            stdin=subprocess.DEVNULL if typed is None else terminal,
            capture_output=True,
            text=True,
        )
        os.close(keyboard)
        os.close(terminal)
        return done.returncode, done.stderr, (tmp_path / "calls").read_text()

    return run


@pytest.mark.parametrize(
    ("name", "call"),
    [("run", "--rb-sandbox=docker"), ("test", "tox run -e docker -- -m not k8s")],
)
def test_a_mac_uses_docker(script, name, call):
    status, said, calls = script(name, MAC)
    assert (status, call in calls) == (0, True), said


@pytest.mark.parametrize("name", ["run", "test"])
def test_a_mac_with_no_engine_is_told_to_start_one(script, name):
    status, said, _ = script(name, MAC | {"docker": "exit 1"})
    assert (status, "such as Docker Desktop" in said) == (1, True)


@pytest.mark.parametrize(
    ("typed", "variables", "agreed"),
    [(None, {}, False), ("", {}, False), ("y", {}, True), (None, {"ALLOW_USER_NAMESPACES": "yes"}, True)],
)
def test_apparmor_is_loosened_only_with_consent(script, tmp_path, typed, variables, agreed):
    status, said, calls = script("run", UBUNTU | {"docker": ""}, typed, **variables)
    assert (status, (tmp_path / PROFILE).exists()) == (0, agreed), said
    assert f"--rb-sandbox={'local' if agreed else 'docker'}" in calls
    assert variables or "apparmor_parser -R" in said


def test_ubuntus_own_profile_is_left_alone(script, tmp_path):
    (tmp_path / "apparmor/bwrap-userns-restrict").touch()
    status, said, _ = script("test", UBUNTU, ALLOW_USER_NAMESPACES="yes")
    assert (status, "scripts/test docker" in said, (tmp_path / PROFILE).exists()) == (1, True, False)


def test_no_engine_is_started_for_a_user_who_was_not_asked(script):
    status, said, calls = script("run", UBUNTU | {"docker": "exit 1", "dockerd": ""})
    assert (status, "ALLOW_DOCKER_ENGINE=yes" in said, "sudo" in calls) == (1, True, False)


def test_a_bubblewrap_whose_children_get_no_capability_is_refused_up_front(monkeypatch):
    from pytest_regretbench.sandboxes.local import bubblewrap

    usual = bubblewrap.isolation(False)
    assert LocalProvider(Settings()).missing(SandboxSpec()) == []
    monkeypatch.setattr(bubblewrap, "isolation", lambda network: [w for w in usual if "cap" not in w.lower()])
    (missing,) = LocalProvider(Settings()).missing(SandboxSpec())
    assert "Permission denied" in missing.what
    assert "AppArmor" in missing.remedy
