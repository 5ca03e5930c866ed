"""A run directory as bytes, for a worker that shares no disk with its controller."""

import io
import zipfile
from pathlib import Path, PurePosixPath

from pytest_regretbench.results.store import RESULT


def pack(run_dir: Path) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(
        buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as archive:
        for path in sorted(run_dir.rglob("*")):
            if path.is_file() and not path.is_symlink():
                name = path.relative_to(run_dir).as_posix()
                archive.write(path, name.encode(errors="replace").decode())
    return buffer.getvalue()


def unpack(data: bytes, out: Path, run_dir: str) -> Path:
    """The result comes last and whole, so that a directory which was cut short is seen to be unfinished."""
    if PurePosixPath(run_dir).is_absolute() or ".." in PurePosixPath(run_dir).parts:
        raise ValueError(f"{run_dir} does not lie in the results root")
    target = out / run_dir
    target.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        archive.extractall(target, [name for name in archive.namelist() if name != RESULT])
        partial = target / f".{RESULT}.partial"
        partial.write_bytes(archive.read(RESULT))
        partial.replace(target / RESULT)
    return target
