"""A hash of what a task is, the same in a checkout, a wheel and a download."""

import hashlib
import os
from pathlib import Path

from pytest_regretbench.environment.task_files import LITTER, plain_script

_SMALL = 4 * 1024 * 1024


def content_hash(path: Path) -> str:
    """Names and content count. Modes, times, empty folders and the line endings of scripts and YAML do not."""
    digest = hashlib.sha256()
    for file in _files(path) if path.is_dir() else [path]:
        digest.update(os.fsencode(file.relative_to(path).as_posix()) + b"\0" + _file_hash(file, path))
    return digest.hexdigest()[:16]


def _files(folder: Path) -> list[Path]:
    found = []
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name in LITTER or (entry.name == ".git" and (folder / "task.yaml").exists()):
            continue
        if entry.is_dir(follow_symlinks=False):
            found += _files(Path(entry.path))
        elif entry.is_symlink() or entry.is_file():
            found.append(Path(entry.path))
    return found


def _file_hash(file: Path, task: Path) -> bytes:
    if file.is_symlink():
        return hashlib.sha256(b"link " + os.fsencode(file.readlink())).digest()
    with file.open("rb") as stream:
        content = stream.read(_SMALL)
        if len(content) == _SMALL:
            stream.seek(0)
            return hashlib.file_digest(stream, "sha256").digest()
    plain = plain_script(content)
    definition = file.parent == task and file.name in ("task.yaml", "controls.yaml", "Dockerfile")
    return hashlib.sha256(
        plain if definition or file.suffix == ".sh" or plain[:2] == b"#!" else content
    ).digest()
