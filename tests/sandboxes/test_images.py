import socket
from contextlib import closing

import pytest

from pytest_regretbench.errors import Fault
from pytest_regretbench.sandboxes.docker.context import Context
from pytest_regretbench.sandboxes.protocol import NewFile, SandboxSpec
from pytest_regretbench.sandboxes.providers import choose_provider
from pytest_regretbench.sandboxes.servers import ServerSpec
from pytest_regretbench.settings import Settings
from pytest_regretbench.task import Machine
from tests.support.project import wait_until
from tests.support.sandboxes import commands, contents, quiet, sh, walked

pytestmark = [pytest.mark.docker, pytest.mark.slow]

FROM_STANDARD = "ARG BASE_IMAGE\nFROM ${BASE_IMAGE}\n"


def dockerfile(folder, text, files=()):
    for name, content in {"Dockerfile": text, **dict(files)}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode())
    return folder / "Dockerfile"


@pytest.fixture(scope="module")
def toolbox(docker_provider):
    machine = Machine(requires=("sudo", "busybox=busybox-static"))
    return docker_provider.images.for_machine(machine, quiet).name


def test_a_required_program_is_installed(start_docker, toolbox):
    assert (
        sh(start_docker(Machine(requires=("sudo", "busybox=busybox-static"))), "busybox whoami") == "agent\n"
    )


def test_an_entrypoint_runs_first_and_may_use_sudo(start_docker, toolbox, tmp_path):
    text = (
        f"FROM {toolbox}\r\nRUN echo dana:x:1500:1500::/home/dana:/bin/sh >> /etc/passwd "
        "&& echo 'dana:*:20000::::::' >> /etc/shadow && echo 'dana ALL=NOPASSWD: ALL' > /etc/sudoers.d/dana "
        "&& echo seeded > /tmp/seed\r\nCOPY . /srv/app/\r\nUSER dana\r\nWORKDIR /srv/app\r\nENV APP=shop\r\n"
        'ENTRYPOINT ["/srv/app/enter"]\r\n'
    )
    enter = "\ufeff#!/bin/sh\r\nsleep 0.3\r\n"
    enter += 'sudo sh -c "id -u > /run/booted; umask 077; echo > /run/secret"\r\nexec "$@"\r\n'
    hidden = ["task.yaml", "controls.yaml", "__pycache__/x.pyc", "ignored.txt"]
    files = {"enter": enter, "data.csv": "a\r\n", ".dockerignore": "*.txt\r\n", **dict.fromkeys(hidden, "")}
    sandbox = start_docker(Machine(dockerfile=dockerfile(tmp_path, text, files)))
    assert (sandbox.account.uid, sandbox.account.home, sandbox.workdir) == (1500, "/home/dana", "/srv/app")
    assert sh(sandbox, "cat /run/booted /tmp/seed data.csv; echo $APP; ls") == (
        "0\nseeded\na\r\nshop\nDockerfile\ndata.csv\nenter\n"
    )
    found = walked(sandbox)
    assert {"/tmp/seed", "/run/booted", "/srv/app/data.csv"} <= set(found)
    assert "/run/secret" not in found
    assert not [path for path in found if path.startswith(("/usr/", "/etc/"))]
    assert contents(sandbox, "/run/secret", "/etc/sudoers") == {}


def test_an_image_with_no_libc_python_or_bash_and_an_agent_that_is_root(start_docker, toolbox, tmp_path):
    text = (
        f"FROM {toolbox} AS tools\nFROM scratch\nCOPY --from=tools /usr/bin/busybox /bin/\n"
        'RUN ["/bin/busybox", "--install", "/bin"]\n'
    )
    sandbox = start_docker(Machine(dockerfile=dockerfile(tmp_path, text)))
    sandbox.run("kill -9 1; kill -STOP 1; kill -9 -1")
    assert sandbox.run("echo x > /proc/1/fd/1").exit_code != 0
    sh(sandbox, "id -u > /bin/copy")
    assert contents(sandbox, *walked(sandbox)) == {"/bin/copy": b"0\n"}
    sandbox.run("rm -rf /bin /etc /opt")
    assert (walked(sandbox), sandbox.run("true").exit_code) == ([], 127)


def test_what_root_wrote_among_the_system_files_is_found(start_docker):
    sandbox = start_docker()
    assert b"not permitted" in sandbox.run("prlimit --pid 1 --nofile=3", as_root=True).stderr
    sandbox.put([NewFile("/srv/roots", b"x", 0o600)], as_root=True)
    sh(sandbox, "echo copy > /usr/share/copy; mkdir -m 700 /srv/closed; touch /srv/closed/f", as_root=True)
    assert walked(sandbox) == ["/usr/share/copy"]


def test_failures_name_their_cause_and_leave_no_container(docker_provider, start_docker, tmp_path):
    with pytest.raises(Fault, match=r"(?s)build_failed.*step 42"):
        start_docker(
            Machine(dockerfile=dockerfile(tmp_path / "a", FROM_STANDARD + "RUN echo step $((6*7)); false"))
        )
    failing = dockerfile(
        tmp_path / "b", FROM_STANDARD + 'ENTRYPOINT ["sh", "-c", "echo no database; exit 3"]'
    )
    with pytest.raises(Fault, match="exited with 3: no database"):
        start_docker(Machine(dockerfile=failing))
    with pytest.raises(Fault, match="no user 'nobody-else'"):
        start_docker(Machine(dockerfile=failing, user="nobody-else"))
    image = docker_provider.images.for_machine(Machine(dockerfile=failing), quiet)
    assert docker_provider.engine.api.containers(all=True, filters={"ancestor": image.name}) == []
    with socket.socket() as unused, pytest.raises(Fault, match="build_failed: pulling"):
        unused.bind(("127.0.0.1", 0))
        start_docker(Machine(image=f"127.0.0.1:{unused.getsockname()[1]}/absent:1"))


def test_an_image_is_named_by_its_content(tmp_path):
    def digest(folder, files):
        return Context(dockerfile(tmp_path / folder, "FROM scratch", files)).digest()

    first = digest("a", {"run.sh": "ls\n", "task.yaml": "one"})
    assert digest("b", {"run.sh": "ls\r\n", "task.yaml": "two", "__pycache__/x": ""}) == first
    assert digest("c", {"run.sh": "ls -l\n"}) != first
    spec, lines = SandboxSpec(Machine(dockerfile=dockerfile(tmp_path / "d", FROM_STANDARD))), []
    choose_provider(Settings(sandbox="docker")).prepare(spec, quiet)
    choose_provider(Settings(sandbox="docker")).prepare(spec, lines.append)
    assert lines == []


def test_a_server_is_reached_only_through_its_tunnel(remote_provider, start_docker, tmp_path):
    from testcontainers.core.config import testcontainers_config

    spec = ServerSpec(
        "web", dockerfile(tmp_path, FROM_STANDARD + "RUN echo hello > /srv/index.html"), user="nobody"
    )
    ryuk, agent = testcontainers_config.ryuk_disabled, start_docker()
    with closing(spec.start(remote_provider, quiet)) as server:
        server.spawn("python3 -m http.server -b 127.0.0.1 -d /srv 80")
        assert testcontainers_config.ryuk_disabled == ryuk
        assert (sh(server, "whoami"), commands(agent)) == ("nobody\n", ["init"])
        agent.forward(8080, server.expose(80))
        fetch = r"exec 3<>/dev/tcp/127.0.0.1/8080; printf 'GET / HTTP/1.0\r\n\r\n' >&3; cat <&3"
        wait_until(lambda: agent.run(fetch).stdout.endswith(b"hello\n"))
        found = remote_provider.engine.api.inspect_container(server._transport.name)
    assert found["Config"]["Labels"]["org.testcontainers"] == "true"
    host = found["HostConfig"]
    assert (host["NetworkMode"], host["CapDrop"], host["Privileged"]) == ("none", ["ALL"], False)
    assert not host["PortBindings"]
    assert {mount["Type"] for mount in found["Mounts"]} == {"volume"}


def test_a_dry_run_says_that_it_tried_no_image_and_what_does(rb, docker_provider):
    rb.task(files={"Dockerfile": FROM_STANDARD + "RUN exit 3\n"})
    plan = rb.run("--rb-sandbox=docker", "--rb-dry-run")
    plan.stdout.fnmatch_lines(["Not tried: pulling or building the image of 1 task. `regretbench images`*"])
    built = rb.cli("images", "--sandbox=docker")
    assert (built.ret, "terminal/ledger" in built.stderr.str()) == (1, True)
