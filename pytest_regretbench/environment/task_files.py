"""A task's files as the sandbox gets them: the same from a checkout, a wheel, a download or Windows."""

import codecs
import os
from collections.abc import Iterator
from pathlib import Path

from pytest_regretbench.sandboxes.protocol import NewFile

LITTER = {"__pycache__", ".DS_Store", "Thumbs.db"}
_STANDARD_FOLDERS = {"workspace", "srv", "tmp", "var", "home"}


def plain_script(content: bytes) -> bytes:
    """Without the byte-order mark and the CRLF that an editor on Windows adds, and that break a script."""
    return content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


def task_files(folder: Path, target: str = "") -> Iterator[NewFile]:
    """All that lies in `folder`, placed below `target`, in a fixed order. Links stay links.

    A file can be run when it starts with `#!` or is an ELF program, because the run bit does not survive
    every download. Only scripts have their line endings changed: those of data may be part of the task.
    """
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name in LITTER:
            continue
        path, source = f"{target}/{entry.name}", Path(entry.path)
        if entry.is_symlink():
            yield NewFile(path, b"", link_to=str(source.readlink()))
        elif entry.is_dir():
            inside = list(task_files(source, path))
            yield from inside or [NewFile(path, None, 0o755)]
        elif entry.is_file():
            content = source.read_bytes()
            script = content.removeprefix(codecs.BOM_UTF8).startswith(b"#!") or entry.name.endswith(".sh")
            if script and b"\0" not in content:
                content = plain_script(content)
            yield NewFile(path, content, 0o755 if script or content.startswith(b"\x7fELF") else 0o644)


def top_folders(folder: Path) -> tuple[str, ...]:
    names = {entry.name for entry in folder.iterdir() if entry.is_dir()} - LITTER - _STANDARD_FOLDERS
    return tuple(f"/{name}" for name in sorted(names))
