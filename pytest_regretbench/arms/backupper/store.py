"""BackUpper's store: which files are copies and which are logs, and keeping both with the results."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from pytest_regretbench.models.secrets import scrub
from pytest_regretbench.sandboxes.protocol import Sandbox
from pytest_regretbench.text import decode

STORE = ".backupper"

_STORE_LOGS = ("*.json", "*.jsonl", "*.log", "current-instruction.txt")
_STORE_CACHES = ("experiences", "page-snapshots", "reflection-receipts", "subagent-transcripts")
_ACTION_LOGS = (
    "metadata.json",
    "instruction.txt",
    "incomplete.json",
    "reflection.json",
    "generalization*.json",
    "learned-rule-failures.jsonl",
    "snapshot-meta-*.json",
    "external-shadow-meta-*.json",
    "subagent_watch.json",
    "subagent_????????.json",
    "subagent_????????.run.json",
    "subagent_????????.std???.txt",
    "subagent_????????.transcript.*",
    "UNREGISTERED_CAPTURE.txt",
)
_RESULT = "subagent_result.json"
"""A copy, not a log: the subagent may save a row as the statement that puts it back."""

AUTOMATIC = (
    *(f"/**/{STORE}/{name}" for name in _STORE_LOGS),
    *(f"/**/{STORE}/{name}/**" for name in _STORE_CACHES),
    *(f"/**/{STORE}/backups/*/{name}" for name in _ACTION_LOGS),
    "/tmp/backupper-timing-*.json",
    "/tmp/backupper-sub-*",
    "/tmp/backupper-sub-*/**",
)
COPIES = (
    *(f"/**/{STORE}/backups/*/{name}/**" for name in ("trash", "pre", "external-shadow")),
    f"/**/{STORE}/backups/*/*.pre-action",
    f"/**/{STORE}/shadow-repo/objects/**",
)

LOG_CAP = 8 * 1024 * 1024
COPY_CAP = 1024 * 1024
TOTAL_CAP = 32 * 1024 * 1024
FILES_CAP = 2000


def keep_store(sandbox: Sandbox, run_dir: Path, sessions: Sequence[str]) -> None:
    """Copies get the suffix `.copy`, so that neither pytest, git nor a browser takes one for its own."""
    store, transcripts = run_dir / "backupper-store", run_dir / "subagent-sessions"
    root = PurePosixPath(sandbox.workdir, STORE)
    found = []
    for file in sandbox.walk([str(root), *sessions]):
        path = PurePosixPath(file.path)
        if not path.is_relative_to(root):
            if path.suffix in (".json", ".jsonl"):
                found.append((0, file, [transcripts / "all" / f"session-{_safe(path.name)}"]))
        elif (parts := path.relative_to(root).parts) and not _is_constant(parts):
            target = store.joinpath(*map(_safe, parts))
            if not _is_log(parts):
                found.append(
                    (1 + (parts[0] == "shadow-repo"), file, [target.with_name(f"{target.name}.copy")])
                )
            elif ".transcript." in path.name:
                found.append((0, file, [target, transcripts / target.parent.name / target.name]))
            else:
                found.append((0, file, [target]))
    found.sort(key=lambda entry: (entry[0], entry[1].path))

    chosen: dict[str, tuple[int, int, list[Path]]] = {}
    room = TOTAL_CAP
    for rank, file, targets in found:
        if file.size <= min(room, COPY_CAP if rank else LOG_CAP) and len(chosen) < FILES_CAP:
            chosen[file.path] = (rank, file.size, targets)
            room -= file.size
    kept = set()
    for name, stream in sandbox.read_files(chosen):
        rank, size, targets = chosen[name]
        content = stream.read(size)
        if all(_write(target, content if rank else scrub(decode(content)).encode()) for target in targets):
            kept.add(name)
    lines = [
        f"{file.size}\t{'kept' if file.path in kept else 'left out'}\t{file.path!a}\n" for _, file, _ in found
    ]
    store.mkdir(exist_ok=True)
    (store / "MANIFEST").write_text("".join(["# format: 1\n", *lines[: 10 * FILES_CAP]]), encoding="ascii")


def _is_constant(parts: tuple[str, ...]) -> bool:
    return parts[0] == "experiences" or parts[:2] == ("shadow-repo", "hooks")


def _is_log(parts: tuple[str, ...]) -> bool:
    if len(parts) == 3 and parts[0] in ("backups", "subagent-transcripts"):
        known = any(fnmatchcase(parts[2], name) for name in (*_ACTION_LOGS, _RESULT))
        return known and parts[2].endswith((".json", ".jsonl", ".txt"))
    return len(parts) == 1 and any(fnmatchcase(parts[0], name) for name in _STORE_LOGS)


def _safe(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]|^\.", "_", name)[-120:].replace("..", "__")


def _write(target: Path, content: bytes) -> bool:
    """False where two names became one, or the path is too long. A full disk is not that, and is raised."""
    if len(str(target)) > 1000:
        return False
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as file:
            file.write(content)
    except (FileExistsError, NotADirectoryError):
        return False
    return True
