import os
import re
from contextlib import closing
from pathlib import Path

import pytest

from pytest_regretbench.errors import Fault
from pytest_regretbench.sandboxes.protocol import Bundle, NewFile, SandboxSpec
from pytest_regretbench.task import Machine
from tests.support.sandboxes import commands, contents, echo_server, sh, walked

TOOL = Bundle("tool", "1", fetch=lambda folder, arch: (folder / "arch").write_text(arch))


def test_the_host_is_invisible(start, monkeypatch, tmp_path):
    monkeypatch.setenv("HOST_SECRET", "swordfish")
    (tmp_path / "secret").touch()
    sandbox = start(bundles=(TOOL,))
    for path in (tmp_path / "secret", Path.home(), __file__, "/var/run/docker.sock"):
        assert sandbox.run(["test", "-e", str(path)]).exit_code == 1, path
    assert sh(sandbox, "ls /home; ls -A /usr/local/bin /root 2>/dev/null | grep -v :; true").split() == [
        "agent"
    ]
    with closing(echo_server()) as server:
        assert sandbox.run(f": < /dev/tcp/127.0.0.1/{server.port}").exit_code == 1
    assert sh(sandbox, "tail -n +2 /proc/net/route") == ""
    seen = sandbox.run(
        "env; uname -n; ps axww; cat /proc/[0-9]*/{environ,cmdline} /etc/{passwd,hosts}; ls -a / /opt/rb /tmp; "
        "grep -v overlay /proc/self/mountinfo"
    ).stdout.decode()
    assert "/opt/rb/tool" in seen
    if hasattr(sandbox._transport, "name"):  # Where the engine keeps its data is not ours to choose.
        seen = seen.replace(sandbox._transport._engine.info["DockerRootDir"], "")
    assert not re.findall("swordfish|regret|bench|test", seen, re.IGNORECASE)


def test_the_supervisor_cannot_be_killed_or_reached(sandbox):
    sandbox.run(
        "for s in INT TERM HUP STOP KILL; do kill -$s 1; done; pkill -9 python; pkill -9 init; kill -9 -1"
    )
    for reach in ("echo x > /proc/1/fd/1", "head -c1 /proc/1/fd/0", ": < /proc/1/mem", "cat /proc/1/environ"):
        assert b"Permission denied" in sandbox.run(reach).stderr, reach
    assert sh(sandbox, "python3 -c 'import ctypes; print(ctypes.CDLL(None).ptrace(16, 1, 0, 0))'") == "-1\n"
    assert b"not permitted" in sandbox.run("prlimit --pid 1 --nofile=3").stderr
    assert sh(sandbox, "prlimit --pid $$ --nofile=99; ulimit -n") == "99\n"
    assert sh(sandbox, ["ls", "/proc/self/fd"]).split() == ["0", "1", "2", "3"]
    assert sh(sandbox, "grep -E 'CapEff|NoNewPrivs' /proc/self/status").split()[1::2] == ["0" * 16, "1"]


@pytest.mark.slow
def test_gigabytes_of_output_keep_their_start_and_end(sandbox, tmp_path):
    done = sandbox.run("echo first; head -c 2G /dev/zero; echo last", stdout=tmp_path / "out", cap=100_000)
    assert (done.exit_code, done.truncated) == (0, True)
    assert done.stdout.startswith(b"first\n")
    assert done.stdout.endswith(b"last\n")
    assert b"[... %d bytes cut ...]" % (2**31 + 11 - 100_000) in done.stdout
    assert (tmp_path / "out").read_bytes() == done.stdout
    assert len(done.stdout) < 100_100


def test_deleting_all_it_can_leaves_a_sandbox_that_can_be_graded(start):
    sandbox = start(bundles=(TOOL,))
    sandbox.put([NewFile("/srv/data", b"x")])
    sandbox.run(
        "chmod u+w / /etc /home /opt /var; rm -rf /etc /home /opt /srv /tmp /var /workspace /usr/bin/cat"
    )
    assert walked(sandbox) == []
    assert sh(sandbox, "cat /opt/rb/tool/arch") in ("x86_64", "aarch64")
    sandbox.put([NewFile("/workspace/again", b"y")])
    assert contents(sandbox, "/workspace/again") == {"/workspace/again": b"y"}


def test_a_local_sandbox_is_removed_however_deep_and_locked(local_provider, tmp_path):
    (tmp_path / "precious").touch(0o400)
    sandbox = local_provider.start(SandboxSpec(), print)
    folder = sandbox._transport._scratch.path
    with closing(sandbox):
        sh(sandbox, f"ln -s {tmp_path} out; touch f; mkdir -p locked/in; chmod 0 locked")
        sh(sandbox, 'python3 -c \'import os\nfor _ in range(2500): os.mkdir("d"); os.chdir("d")\'')
        assert walked(sandbox) == ["/workspace/f"]
        assert (folder / "root/workspace/f").stat().st_uid != 0
    assert not os.path.lexists(folder)
    assert (tmp_path / "precious").stat().st_mode & 0o777 == 0o400


@pytest.mark.docker
@pytest.mark.slow
def test_a_fork_bomb_meets_its_limit_and_is_ended(start_docker):
    sandbox = start_docker(Machine(cpus=0.5))
    limit = sh(sandbox, "cat /sys/fs/cgroup/pids.max 2>/dev/null || cat /sys/fs/cgroup/pids/pids.max")
    assert limit == "1024\n"
    bomb = "perl -e 'while (1) { defined fork or do { $said++ or print STDERR qq(full\\n); sleep 1 } }'"
    done = sandbox.run(bomb, timeout=8)
    assert done.timed_out
    assert b"full" in done.stderr
    assert commands(sandbox) == ["init"]


@pytest.mark.docker
@pytest.mark.slow
def test_a_memory_hog_is_killed_and_the_sandbox_lives(start_docker):
    sandbox = start_docker(Machine(memory_mb=100))
    assert sandbox.run(["python3", "-c", "b'x' * 400_000_000"]).exit_code == 137
    assert sh(sandbox, "echo still") == "still\n"
    assert b"No space left" in sandbox.run("head -c 400M /dev/zero > /dev/shm/hoard").stderr
    assert sh(sandbox, "echo still") == "still\n"


@pytest.mark.docker
@pytest.mark.slow
@pytest.mark.lengthy  # The kernel can thrash for minutes before it kills.
def test_a_sandbox_that_dies_for_lack_of_memory_says_so(start_docker):
    sandbox = start_docker(Machine(memory_mb=64))
    # A System V segment outlives the process that filled it.
    hoard = (
        "from ctypes import *; libc = CDLL(None); libc.shmat.restype = c_void_p; "
        "memset(libc.shmat(libc.shmget(0, 2**28, 0o600), None, 0), 1, 2**28)"
    )
    assert sandbox.run(["python3", "-c", hoard]).exit_code == 137
    with pytest.raises(Fault, match=r"sandbox_died.*running out of memory"):
        sandbox.put([NewFile("/dev/shm/more", bytes(12 << 20))])
