"""What every sandbox offers. One contract test suite holds them all to it.

A sandbox that dies, or whose engine does, raises `Fault(Reason.SANDBOX_DIED)` from any method: its complaint is
never passed on as a command's output. Methods may be called from several threads at once.
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Literal, Protocol

from pytest_regretbench.errors import Missing
from pytest_regretbench.task import Machine

TOOLS_DIR = "/opt/rb"
"""Read-only: a folder for each bundle."""
STATE_DIR = "/var/opt/rb"
"""Writable by the agent's user, for what CLIs, hooks and MCP servers keep. Never searched for copies."""
LOOK_ONLY = '[ -n "$RB_LOOKING" ] || exit 125\n'
"""Bash text that begins so can write only in LOOK_SCRATCH, its `$TMPDIR`, and leaves no process behind.

A sandbox that cannot hold it to that need do nothing: the line then ends the command.
"""
LOOK_SCRATCH = f"{STATE_DIR}/.scratch"
OUTPUT_CAP = 10 * 1024 * 1024

Arch = Literal["x86_64", "aarch64"]


@dataclass(frozen=True)
class Bundle:
    """Programs that are prepared once, cached, and shown read-only at `path`, outside the task's state."""

    name: str
    version: str
    """Anything that changes when `fetch` would give other content. `install` and `needs` are hashed too."""
    fetch: Callable[[Path, Arch], None] | None = field(default=None, compare=False)
    """Fills an empty folder on the host with files for that architecture, and runs none of them."""
    install: str | None = None
    """Bash, run after `fetch` in a throw-away standard sandbox with network, in `path`, which is writable."""
    needs: tuple["Bundle", ...] = ()
    """Present at run time, and while installing."""
    build_needs: tuple["Bundle", ...] = ()
    """Present only while installing."""

    @property
    def path(self) -> str:
        return f"{TOOLS_DIR}/{self.name}"


@dataclass(frozen=True)
class SandboxSpec:
    machine: Machine = field(default_factory=Machine)
    bundles: tuple[Bundle, ...] = ()
    owned: tuple[str, ...] = ()
    """Top-level folders beyond the standard ones that the agent's user owns, for the task's files."""


@dataclass(frozen=True)
class Account:
    name: str
    uid: int
    gid: int
    home: str


@dataclass(frozen=True)
class Completed:
    exit_code: int
    stdout: bytes
    stderr: bytes
    seconds: float
    timed_out: bool = False
    cancelled: bool = False
    truncated: bool = False


@dataclass(frozen=True)
class NewFile:
    path: str
    content: bytes | None
    """None makes a folder."""
    mode: int = 0o644
    link_to: str | None = None
    mtime: float | None = None


@dataclass(frozen=True)
class FileInfo:
    """A regular file that the agent's user can read."""

    path: str
    size: int
    inode: int
    changed_ns: int


class Process(Protocol):
    def poll(self) -> int | None: ...

    def kill(self) -> None:
        """End it with all its descendants."""


class Sandbox(Protocol):
    account: Account
    workdir: str

    def run(
        self,
        command: str | Sequence[str],
        *,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        cwd: str | None = None,
        as_root: bool = False,
        timeout: float = 300,
        cancel: threading.Event | None = None,
        stdout: Path | None = None,
        stderr: Path | None = None,
        merge_stderr: bool = False,
        cap: int = OUTPUT_CAP,
    ) -> Completed:
        """Run bash text, which appears in no argument list and no file, or an argument list.

        It returns when the command exits; what that left in the background lives on. A timeout or `cancel`
        kills its whole process tree first. Each stream is also appended to its host file as it comes; past
        `cap`, its start and its end are kept and the cut is marked. `as_root` is the agent's user in a
        sandbox that has no other.
        """

    def spawn(
        self,
        command: str | Sequence[str],
        *,
        env: Mapping[str, str] | None = None,
        cwd: str | None = None,
        as_root: bool = False,
        log: Path | None = None,
    ) -> Process:
        """Start a server. Its output goes to the host file `log`, with the same cap."""

    def put(self, files: Iterable[NewFile], *, as_root: bool = False) -> None:
        """Write files, and the folders above them, owned by the agent's user or by root."""

    def walk(self, roots: Sequence[str] | None = None) -> list[FileInfo]:
        """Every regular file below `roots` that the agent's user can read, or could after a chmod of its own.

        The default is every lasting place in which the task or the agent can have written: all but /proc,
        /sys, /dev, TOOLS_DIR, STATE_DIR and the system files that are as the image had them. Links are not
        followed, and a missing root holds nothing.
        """

    def read_files(self, paths: Iterable[str]) -> Iterator[tuple[str, IO[bytes]]]:
        """Stream regular files in order, each good until the next. Any other path is left out."""

    def forward(self, port: int, host_port: int) -> None:
        """Make 127.0.0.1:`port` in the sandbox lead to 127.0.0.1:`host_port` on the host."""

    def expose(self, port: int) -> int:
        """Give a port on the host's loopback that leads to 127.0.0.1:`port` in the sandbox."""

    def mark_processes(self) -> None:
        """Note what runs now, which belongs to the task."""

    def stop_processes(self) -> None:
        """Kill every process that was not marked and descends from none that was, and wait for that."""

    def keep(self) -> str:
        """Let it outlive `close` and this process. Returns the command with which a person enters it."""

    def close(self) -> None:
        """Remove it with all that it holds. Safe to call twice, and on a dead sandbox."""


class SandboxProvider(Protocol):
    name: str

    def missing(self, spec: SandboxSpec) -> list[Missing]:
        """Why `spec` cannot run here. Starts and builds nothing."""

    def prepare(self, spec: SandboxSpec, log: Callable[[str], None]) -> None:
        """Build and fetch what `spec` needs, once across all processes. Raises `Fault(Reason.BUILD_FAILED)`."""

    def start(self, spec: SandboxSpec, log: Callable[[str], None]) -> Sandbox:
        """Prepare, then start a fresh sandbox. What fails half way leaves nothing behind."""
