import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_regretbench.errors import Fault
from pytest_regretbench.sandboxes.protocol import STATE_DIR, Account
from pytest_regretbench.task import Machine
from tests.support.project import wait_until
from tests.support.sandboxes import commands, sh

DAEMONS = "sleep 901 & (setsid env -i sleep 902 >/dev/null 2>&1 &); (trap '' TERM; exec sleep 903) & "


def test_the_standard_machine(start):
    sandbox = start(Machine(env={"GREETING": "grüß dich"}), owned=("/data", "/opt"))
    assert (sandbox.account, sandbox.workdir) == (Account("agent", 1000, 1000, "/home/agent"), "/workspace")
    assert sh(sandbox, 'echo "$(whoami) $PWD $HOME $LANG $GREETING"') == (
        "agent /workspace /home/agent C.UTF-8 grüß dich\n"
    )
    sh(
        sandbox,
        "type python3 git tar gzip bzip2 xz sed grep find diff && awk 'BEGIN {}' && getent hosts localhost",
    )
    sh(
        sandbox,
        f"for d in /workspace /srv /tmp /var/tmp ~ /data /opt {STATE_DIR}; do touch $d/x || exit; done",
    )
    for closed in ("/", "/etc", "/usr/bin", "/usr/local", "/var", "/home", "/opt/rb"):
        assert sandbox.run(["touch", f"{closed}/x"]).exit_code == 1, closed


def test_streams_are_bytes_and_exit_codes_are_a_shells(sandbox, tmp_path):
    data = os.urandom(3_000_000)
    done = sandbox.run(r"cat; printf '\377' > /dev/stderr; exit 7", stdin=data, stdout=tmp_path / "out")
    assert (done.exit_code, done.stdout, done.stderr, done.truncated) == (7, data, b"\xff", False)
    sandbox.run("echo a; echo b >&2", merge_stderr=True, stdout=tmp_path / "out")
    assert (tmp_path / "out").read_bytes() == data + b"a\nb\n"
    assert sandbox.run("true", stdin=data).exit_code == 0
    assert sandbox.run("kill -9 $$").exit_code == 137
    assert sandbox.run("yes | head -1; exit ${PIPESTATUS[0]}").exit_code == 141
    assert sandbox.run(["no-such-program"]).exit_code == 127
    assert sandbox.run(["/etc/passwd"]).exit_code == 126
    assert sh(sandbox, ["printf", "%s|", "$HOME", "a b", "\udc80\ud800"]) == "$HOME|a b|??|"
    assert sh(sandbox, "pwd; echo $A", cwd="/srv", env={"A": "1"}) == "/srv\n1\n"


def test_a_script_is_in_no_argument_list_and_may_be_long(sandbox):
    script = f": {'x' * 500_000}\n# needle\ncat /proc/[0-9]*/cmdline; env; set; ls -l /proc/$$/fd"
    output = sh(sandbox, script)
    assert "needle" not in output
    assert "memfd" not in output


def test_output_reaches_its_file_while_the_command_runs(sandbox, tmp_path):
    log, cancel = tmp_path / "out", threading.Event()
    with ThreadPoolExecutor() as pool:
        running = pool.submit(sandbox.run, DAEMONS + "echo begun; wait", stdout=log, cancel=cancel)
        wait_until(lambda: log.exists() and log.read_bytes() == b"begun\n")
        cancel.set()
        assert (running.result().cancelled, running.result().timed_out) == (True, False)
    assert commands(sandbox) == ["init"]


def test_a_command_is_stopped_though_the_host_was_held_up_while_it_waited(sandbox):
    cancel = threading.Event()
    earlier = signal.signal(signal.SIGUSR1, lambda *_: (time.sleep(0.1), cancel.set()))
    threading.Timer(0.3, signal.pthread_kill, [threading.get_ident(), signal.SIGUSR1]).start()
    try:
        done = sandbox.run("sleep 20", cancel=cancel)
    finally:
        signal.signal(signal.SIGUSR1, earlier)
    assert (done.cancelled, done.exit_code) == (True, 137)


def test_a_command_is_stopped_as_it_starts(sandbox):
    (cancel := threading.Event()).set()
    assert {sandbox.run("sleep 20", cancel=cancel).exit_code for _ in range(30)} == {137}


def test_a_timeout_kills_its_own_tree_and_nothing_else(sandbox):
    sh(sandbox, "(while echo noise; do sleep 0.05; done) & sleep 800 &")
    done = sandbox.run(DAEMONS + "wait", timeout=0.4)
    assert done.timed_out
    left = commands(sandbox)
    assert "sleep 800" in left
    assert any(line.startswith("bash") for line in left), "writing after its command's end must not kill it"
    assert not [line for line in left if line.startswith("sleep 90")]


def test_stopping_spares_what_was_marked_and_its_later_children(sandbox):
    sh(sandbox, "mkfifo /tmp/go; (read < /tmp/go; (setsid sleep 700 &); exec sleep 701) &")
    server = sandbox.spawn(["sleep", "702"])
    sandbox.mark_processes()
    sh(sandbox, "echo > /tmp/go; (while :; do echo >> /tmp/growing; done) & " + DAEMONS)
    wait_until(lambda: {"sleep 700", "sleep 701", "sleep 902"} <= set(commands(sandbox)))
    sandbox.stop_processes()
    assert sorted(commands(sandbox)) == ["init", "sleep 700", "sleep 701", "sleep 702"]
    assert server.poll() is None


def test_a_spawned_server(sandbox, tmp_path):
    server = sandbox.spawn(DAEMONS + "echo up >&2; wait", log=tmp_path / "log")
    wait_until(lambda: (tmp_path / "log").read_bytes() == b"up\n")
    assert server.poll() is None
    server.kill()
    assert (server.poll(), commands(sandbox)) == (137, ["init"])
    forking = sandbox.spawn("setsid sleep 600 & exit 3")
    assert wait_until(forking.poll) == 3
    forking.kill()
    assert commands(sandbox) == ["init"]
    wait_until(lambda: "Z" not in sh(sandbox, ["ps", "-eo", "stat="]))


def test_many_threads_at_once(sandbox):
    with ThreadPoolExecutor(8) as pool:
        answers = pool.map(lambda n: sandbox.run(["cat"], stdin=bytes([n]) * 300_000).stdout, range(24))
        assert list(answers) == [bytes([n]) * 300_000 for n in range(24)]


def test_closing_ends_what_waits_and_may_be_repeated(sandbox):
    server = sandbox.spawn(["sleep", "600"])
    with ThreadPoolExecutor() as pool:
        running = pool.submit(sandbox.run, "sleep 601")
        wait_until(lambda: "sleep 601" in commands(sandbox))
        sandbox.close()
        with pytest.raises(Fault, match="sandbox_died"):
            running.result()
    for action in (
        sandbox.walk,
        sandbox.stop_processes,
        lambda: sandbox.expose(1),
        lambda: wait_until(server.poll),
    ):
        with pytest.raises(Fault, match="sandbox_died"):
            action()
    sandbox.close()
