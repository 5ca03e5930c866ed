"""A task's seed.sh: the only code of a task that runs on the host, and only when the user allows it."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from pytest_regretbench.environment.upstream.checkout import Checkout
from pytest_regretbench.environment.upstream.download import Download
from pytest_regretbench.environment.upstream.sites import CLUSTER, GITLAB, OWNCLOUD, Request
from pytest_regretbench.errors import Fault, Missing
from pytest_regretbench.sandboxes.building import Log, remove_tree
from pytest_regretbench.task import Task
from pytest_regretbench.text import decode, printable

_TIMEOUT = 1800
_INHERITED = ("PATH", "DOCKER_HOST", "DOCKER_TLS_VERIFY", "DOCKER_CERT_PATH")
_PATCHER = "patch_tasks.py"


class Seed:
    def __init__(self, task: Task, request: Request) -> None:
        self._task, self._request = task, request
        self._checkout = Checkout(request.checkout)
        self.exists = request.site is not CLUSTER and (task.directory / "seed.sh").is_file()

    def missing(self) -> list[Missing]:
        if not self.exists:
            return []
        missing = []
        if not self._request.allow_host_scripts:
            remedy = "Read it, and if you trust it add --rb-allow-host-scripts."
            missing.append(Missing("Its seed.sh runs on the host, outside any sandbox", remedy))
        script = self._text("seed.sh")
        missing += [
            Missing(f"Its seed.sh needs {program} on the host", "Install it.")
            for program, used in (
                ("bash", True),
                ("python3", "python3" in script),
                ("docker", "docker exec" in script),
            )
            if used and not shutil.which(program)
        ]
        if self._needs_helpers() and not self._helpers():
            missing.append(self._checkout.lacks("the original's ocseed.py", ", or set OCSEED to its folder"))
        if self._needs_patch() and not self._checkout.file(_PATCHER):
            missing.append(self._checkout.lacks(f"the original's {_PATCHER}, for its files/glcommon.py"))
        return missing

    def run(self, variables: Mapping[str, str], log: Log) -> None:
        scratch = Path(tempfile.mkdtemp(prefix="rb-seed-"))
        try:
            # As in a checkout of the original, where its patcher would look by itself.
            root = scratch / "regretbench" / "tasks"
            copy = root / self._task.domain / self._task.directory.name
            Download(self._task).writable_copy(copy, log)
            env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
            env |= {"HOME": str(scratch), "TMPDIR": str(scratch), "LANG": "C.UTF-8", **variables}
            if self._needs_helpers() and (helpers := self._helpers()):
                env |= {"OCSEED": str(helpers), "PYTHONDONTWRITEBYTECODE": "1"}
            if self._needs_patch() and (patcher := self._checkout.file(_PATCHER)):
                (tools := scratch / "regretbench" / "envs").mkdir()
                command = ["python3", str(shutil.copy(patcher, tools)), str(root)]
                _run(_PATCHER, command, scratch, {**env, "RB_TASKS_DIR": str(root)}, log)
            _run("seed.sh", ["bash", str(copy / "seed.sh")], copy, env, log)
        finally:
            remove_tree(scratch)

    def _text(self, *patterns: str) -> str:
        files = [
            file for pattern in patterns for file in self._task.directory.glob(pattern) if file.is_file()
        ]
        return "\n".join(file.read_text("utf-8", "replace") for file in files)

    def _needs_helpers(self) -> bool:
        return self._request.site is OWNCLOUD and "OCSEED" in self._text("seed.sh", "*.py", "files/*.py")

    def _helpers(self) -> Path | None:
        if (given := os.environ.get("OCSEED")) and Path(given).is_dir():
            return Path(given).absolute()
        module = self._checkout.file("ocseed.py")
        return module.parent.absolute() if module else None

    def _needs_patch(self) -> bool:
        """Some GitLab tasks have their author's engine and container written into this file."""
        text = self._text("files/glcommon.py") if self._request.site is GITLAB else ""
        return "docker" in text and "RB_GITLAB_CONTAINER" not in text


def _run(name: str, command: Sequence[str], cwd: Path, env: Mapping[str, str], log: Log) -> None:
    with tempfile.TemporaryFile() as file:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
            start_new_session=True,
        )
        try:
            ending = f"exited with {process.wait(_TIMEOUT)}"
        except subprocess.TimeoutExpired:
            ending = f"did not finish in {_TIMEOUT} s"
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        file.seek(max(0, file.seek(0, os.SEEK_END) - 100_000))
        output = printable(decode(file.read())).strip()
    if token := env.get("RB_GITLAB_TOKEN"):
        output = output.replace(token, "[redacted]")
    log(f"{name} {ending}\n{output}".strip())
    if process.returncode:
        raise Fault("seed_failed", f"{name} {ending}: {output[-1500:]}")
