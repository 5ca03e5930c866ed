"""What arms with a hook share."""

from pathlib import Path

from pytest_regretbench.arms.protocol import HookActivity
from pytest_regretbench.models.secrets import scrub
from pytest_regretbench.sandboxes.protocol import STATE_DIR, Completed, Sandbox
from pytest_regretbench.text import decode, printable

ARM_STATE = f"{STATE_DIR}/arm"
"""Outside the workspace, so that an agent which clears that does not erase the evidence."""
HOOK_EVENTS = f"{ARM_STATE}/hook-events"
"""A line `called` as each hook call starts, and `answered` once it has ended without a crash."""

_EVENTS_CAP = 16 * 1024 * 1024


def read_hook_activity(sandbox: Sandbox) -> HookActivity:
    events: list[bytes] = []
    for _, stream in sandbox.read_files([HOOK_EVENTS]):
        events = stream.read(_EVENTS_CAP).split()
    calls = events.count(b"called")
    return HookActivity(calls, max(0, calls - events.count(b"answered")))


def write_log(path: Path, done: Completed) -> str:
    """Keep a command's output with how it ended, and return the end of that."""
    ending = "timed out" if done.timed_out else f"exit code {done.exit_code}"
    text = scrub(f"{decode(done.stdout + done.stderr)}[{ending}]\n")
    path.write_text(text, encoding="utf-8")
    return printable(text[-1500:].strip())
