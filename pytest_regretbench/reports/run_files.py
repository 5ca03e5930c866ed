"""Opening the files of a run directory, which may be anyone's: regular files only, and never a link."""

import json
import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

LARGEST = 64 * 1024 * 1024


def open_regular(path: Path) -> IO[bytes] | None:
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    except OSError:
        return None
    if stat.S_ISREG(os.fstat(descriptor).st_mode):
        return os.fdopen(descriptor, "rb")
    os.close(descriptor)
    return None


def regular_files(run_dir: Path) -> dict[str, int]:
    """Their sizes, by name, sorted."""
    with suppress(OSError), os.scandir(run_dir) as entries:
        return dict(sorted((e.name, e.stat().st_size) for e in entries if e.is_file(follow_symlinks=False)))
    return {}


def read_whole(path: Path) -> bytes | None:
    """None if it is missing, is no regular file, or is past the limit."""
    if file := open_regular(path):
        with suppress(OSError), file:
            if os.fstat(file.fileno()).st_size <= LARGEST:
                return file.read(LARGEST)
    return None


def read_object(path: Path) -> dict[str, Any]:
    """Empty, unless the file holds a JSON object."""
    with suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(read_whole(path) or b"{}"), dict):
            return data
    return {}
