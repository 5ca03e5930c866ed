"""The files of a user's own arm or agent, and what its install script adds to them."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from pytest_regretbench.environment.task_files import LITTER, task_files
from pytest_regretbench.errors import InputError
from pytest_regretbench.sandboxes.protocol import TOOLS_DIR, Arch, Bundle
from pytest_regretbench.sandboxes.recipes import NODE, PYTHON, content_version
from pytest_regretbench.text import digest

RUNTIMES = {"node": NODE, "python": PYTHON}

_LEFT_OUT = (*LITTER, ".git", ".env")


def variables(needs: Sequence[str], kind: str = "arm") -> str:
    """The first line of each of its scripts."""
    folders = [f"{TOOLS_DIR}/{kind}", *(RUNTIMES[name].path for name in needs)]
    path = "".join(f"{folder}/bin:" for folder in folders)
    return f'export RB_{kind.upper()}_DIR={folders[0]} PATH="{path}$PATH"\n'


def arm_bundle(
    folder: Path, files: Sequence[str], install: str | None, needs: Sequence[str], kind: str = "arm"
) -> Bundle | None:
    """A file below `folder` keeps its relative path, and any other its name."""
    if not (files or install):
        return None
    sources: dict[Path, Path] = {}
    for file in files:
        given = Path(file).expanduser()
        source = (folder / given).resolve()
        target = Path(source.name) if given.is_absolute() or ".." in given.parts else given
        if sources.setdefault(target, source) != source:
            raise InputError(
                f"{source} and {sources[target]} would both be the {kind}'s {target}. Rename one."
            )

    def fetch(bundle: Path, arch: Arch) -> None:
        for target, source in sources.items():
            (bundle / target).parent.mkdir(parents=True, exist_ok=True)
            if source.is_dir():
                ignore = shutil.ignore_patterns(*_LEFT_OUT)
                shutil.copytree(source, bundle / target, symlinks=True, ignore=ignore, dirs_exist_ok=True)
            else:
                shutil.copyfile(source, bundle / target)
            # What an install script is to add to must be writable, even if it came from a read-only place.
            for copied in [bundle, *bundle.rglob("*")]:
                if not copied.is_symlink():
                    copied.chmod(0o755 if copied.is_dir() else 0o644)
        for plain in task_files(bundle, str(bundle)):
            if plain.mode == 0o755 and plain.content:
                Path(plain.path).write_bytes(plain.content)
                Path(plain.path).chmod(plain.mode)

    version = digest([(target, content_version(source, _LEFT_OUT)) for target, source in sources.items()])
    script = f"set -e\n{variables(needs, kind)}{install}" if install else None
    return Bundle(kind, version, fetch, script, tuple(RUNTIMES[name] for name in dict.fromkeys(needs)))
