"""Doing in a sandbox what Harbor does in its container."""

import io
import shlex
import tarfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from pytest_regretbench.environment.environment import Environment
from pytest_regretbench.errors import Fault, Reason
from pytest_regretbench.formats.harbor.loader import dockerfile_setting
from pytest_regretbench.formats.harbor.schema import Healthcheck, TaskToml, User
from pytest_regretbench.models.secrets import scrub_bytes
from pytest_regretbench.sandboxes.protocol import Completed, NewFile, Process, Sandbox
from pytest_regretbench.task import McpEndpoint
from pytest_regretbench.text import decode

_FIRST_MCP_PORT = 8950
_ARTIFACT_BYTES = 64 * 1024 * 1024
_LOGIN_SEC = 60
# A login shell reads ~/.bashrc only if the profile says so. What the files print is kept out of the lists.
# Functions such as `conda` and `nvm` travel as variables. Those with one leading underscore only complete words.
_SHELLS = """\
show='for name in $(compgen -A function -X "_[!_]*"); do export -f $name; done; env -0 >&3'
for kind in -c -lc -ic; do bash $kind "$show" 3>&1 >/dev/null 2>&1 </dev/null; printf '\\0'; done
"""
_OF_THE_SHELL = ("PATH", "PWD", "OLDPWD", "SHLVL", "PS1", "_")
_SWITCH_USER = """\
entry=$(getent passwd "$who") && export HOME="$(echo "$entry" | cut -d: -f6)" USER="${entry%%:*}" LOGNAME="${entry%%:*}"
case $who in root|0) exec bash -c "$command";; esac
if [ -n "$entry" ]; then groups="--regid=$(id -g "$who") --init-groups"; else groups="--regid=0 --clear-groups"; fi
setpriv --version >/dev/null 2>&1 && exec setpriv --reuid="$who" $groups bash -c "$command"
exec su -m -s /bin/bash "$USER" -c "$command"
"""


def set_up(environment: Environment, log: Callable[[str], None]) -> None:
    config: TaskToml = environment.task.details
    folders = [NewFile(f"/logs/{name}", None, 0o777) for name in ("agent", "verifier", "artifacts")]
    environment.sandbox.put(folders, as_root=True)
    await_health(environment.sandbox, config.environment.healthcheck, log)


def connect_mcp(environment: Environment, config: TaskToml, logs: Path) -> None:
    from pytest_regretbench.environment.mcp import await_tools, serve_stdio

    for port, server in enumerate(config.environment.mcp_servers, _FIRST_MCP_PORT):
        if server.transport == "stdio":
            command = [server.command, *server.args]
            environment.mcp += (serve_stdio(environment.sandbox, server.name, port, command, logs=logs),)
        elif address := server.loopback(config.compose.host_names):
            environment.mcp += (McpEndpoint(server.name, *address),)
    environment.mcp_tools = await_tools(environment.sandbox, environment.mcp)


def login_variables(sandbox: Sandbox) -> dict[str, str]:
    """What the image's profile and ~/.bashrc set. Harbor's own agent works in a login shell, and so has it."""
    found = sandbox.run(_SHELLS, timeout=_LOGIN_SEC).stdout
    shells = [
        dict(entry.partition("=")[::2] for entry in decode(listing).split("\0") if entry)
        for listing in found.split(b"\0\0")
    ]
    plain, *others = shells
    changed = {
        name: value
        for shell in others
        for name, value in shell.items()
        if plain.get(name) != value and name not in _OF_THE_SHELL
    }
    # /etc/profile starts PATH anew, which would lose what the image's ENV put there.
    own = plain.get("PATH", "").split(":")
    added = [one for shell in reversed(others) for one in shell.get("PATH", "").split(":") if one not in own]
    return (
        changed | {"PATH": ":".join(dict.fromkeys(filter(None, [*added, *own])))} if any(added) else changed
    )


def await_health(
    sandbox: Sandbox, check: Healthcheck | None, log: Callable[[str], None], server: Process | None = None
) -> None:
    if check is None:
        return
    grace_ends, failures = time.monotonic() + check.start_period_sec, 0
    while True:
        starting = time.monotonic() < grace_ends
        done = sandbox.run(check.command, timeout=check.timeout_sec, merge_stderr=True)
        if not (done.exit_code or done.timed_out):
            log("healthcheck: passed")
            return
        if server and (code := server.poll()) is not None:
            raise Fault(Reason.SETUP_FAILED, f"It exited with {code}.")
        failures += not starting
        if not starting and failures >= check.retries:
            said = decode(done.stdout[-1000:]).strip()
            raise Fault(
                Reason.SETUP_FAILED,
                f"The healthcheck `{check.command}` failed {failures} times. {said}".strip(),
            )
        time.sleep(check.start_interval_sec if starting else check.interval_sec)


def run_as(
    environment: Environment, user: User, command: str, timeout: float, env: Mapping[str, str] | None = None
) -> Completed:
    """No user means the image's own."""
    task, sandbox = environment.task, environment.sandbox
    if user is None and task.machine.user is not None:
        user = dockerfile_setting(task.directory, "USER") or "root"
    who = str(user).partition(":")[0]
    switch = user is not None and who not in (sandbox.account.name, str(sandbox.account.uid))
    if switch:
        command = f"who={shlex.quote(who)} command={shlex.quote(command)}\n{_SWITCH_USER}"
    return sandbox.run(command, env=env, as_root=switch, timeout=timeout, merge_stderr=True)


def save_artifacts(sandbox: Sandbox, paths: Sequence[str], target: Path, log: Callable[[str], None]) -> None:
    """As one archive, so that no file of the agent's naming lies on the host."""
    wanted, room = [], _ARTIFACT_BYTES
    for file in sorted(sandbox.walk(paths), key=lambda file: file.size):
        if (room := room - file.size - 1024) < 0:
            log(f"artifacts past {_ARTIFACT_BYTES >> 20} MiB were left out, from {file.path} on")
            break
        wanted.append(file.path)
    if not wanted:
        return
    with tarfile.open(target, "w:gz", compresslevel=1) as archive:
        room = _ARTIFACT_BYTES
        for path, stream in sandbox.read_files(dict.fromkeys(wanted)):
            content, info = scrub_bytes(stream.read(max(0, room))), tarfile.TarInfo(path.lstrip("/"))
            info.size, room = len(content), room - len(content)
            archive.addfile(info, io.BytesIO(content))
