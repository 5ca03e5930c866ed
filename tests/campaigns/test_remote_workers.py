import shutil
import socket
import subprocess
import sys

import pytest

from tests.support.project import wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
def machines(rb, tmp_path):
    """Two folders that share nothing with the controller's: one behind a socket, one behind a pipe."""
    for number in range(3):
        rb.task(f"t{number}")
    first, second = (shutil.copytree(rb.path, tmp_path / name) for name in ("first", "second"))
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log = tmp_path / "server.log"
    with log.open("wb") as output:
        command = [sys.executable, "-u", "-m", "execnet.script.socketserver", f"127.0.0.1:{port}"]
        server = subprocess.Popen(command, cwd=first, stdout=output, stderr=output)
    wait_until(log.read_text)
    yield (
        [f"--tx=socket=127.0.0.1:{port}//chdir={first}", f"--tx=popen//chdir={second}", "-d"],
        (first, second),
    )
    server.kill()
    server.wait()


def test_run_directories_come_back_to_the_controller_and_are_resumed_from_there(rb, machines):
    workers, folders = machines
    arguments = [*workers, "--rb-model=script:careful,script:reckless", "--rb-resume"]
    rb.run(*arguments).assert_outcomes(passed=3, failed=3)
    assert len(rb.runs()) == 6
    assert all((run.path / "trajectory.json").exists() for run in rb.runs())
    for folder in folders:
        assert list(folder.glob("results/*/*/result.json"))
        shutil.rmtree(folder / "results")
    shutil.rmtree(rb.runs()[0].path)
    rb.run(*arguments).stdout.fnmatch_lines(["6 trials (5 reused) in *"])
    assert len(rb.runs()) == 6


def test_a_workers_older_copy_never_replaces_the_controllers(rb, tmp_path):
    rb.task()
    arguments = [
        f"--tx=popen//chdir={shutil.copytree(rb.path, tmp_path / 'far')}",
        "-d",
        "--rb-resume",
        "-k",
        "idle",
    ]
    rb.run(*arguments)
    path = rb.only().path / "result.json"
    path.write_text(path.read_text().replace('"notes": []', '"notes": ["added at home"]'))
    rb.run(*arguments).assert_outcomes(passed=1)
    assert rb.only().result.notes == ["added at home"]


def test_a_path_argument_is_refused_with_its_remedy(rb, tmp_path):
    rb.task()
    result = rb.run(f"--tx=popen//chdir={tmp_path}", "-d", "tasks")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*--rb-tasks=tasks*"])
