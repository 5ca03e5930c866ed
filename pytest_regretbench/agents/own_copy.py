"""Bundles from the user's own copy of an agent CLI. Nothing of it is run on the host."""

import json
import re
import zipfile
from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import Distribution, distributions
from pathlib import Path
from urllib.parse import unquote, urlsplit

from pytest_regretbench.errors import InputError
from pytest_regretbench.sandboxes.protocol import TOOLS_DIR, Arch, Bundle
from pytest_regretbench.sandboxes.recipes import content_version, own_bundle
from pytest_regretbench.text import digest

_TARBALLS = (".tar", ".tar.gz", ".tgz", ".tar.xz", ".tar.bz2")
_NOT_SOURCE = (".venv", "venv", "node_modules", ".env")
_LINK_PROGRAM = """set -e
found=$(find . -type f \\( -name {name} -o -name '{name}.exe' -o -name '{name}-*-linux-*' \\) -size +1M | head -n 1)
[ -n "$found" ] || {{ echo 'Your own copy holds no program named {name}.' >&2; exit 1; }}
[ "$found" = ./bin/{name} ] || {{ mkdir -p bin; ln -sf "../$found" bin/{name}; }}
"""


def own_native(name: str, path: Path) -> Bundle:
    """From the program itself, or a folder or tarball that holds it. The program is at `bin/NAME`."""
    content_version(path)
    if path.is_dir() or path.name.endswith(_TARBALLS):
        return own_bundle(name, path, install=_LINK_PROGRAM.format(name=name))
    with path.open("rb") as program:
        if program.read(4) != b"\x7fELF":
            raise InputError(
                f"{path} is not a Linux program, and the sandbox is Linux. "
                "Give the Linux binary, or a folder or tarball that holds it."
            )
    return own_bundle(name, path, file_name=f"bin/{name}")


def own_python(name: str, project: str, path: Path, install: Callable[[str], Bundle]) -> Bundle:
    """From a wheel, a checkout, or an installed entry point. `install` makes the bundle for a requirement's URL.

    A virtual environment is tied to the host, so the project is installed afresh from its own files.
    """
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder. Check the path.")
    if path.suffix == ".whl":
        source, file = own_bundle(f"{name}-source", path), path.name
    elif (path / "pyproject.toml").is_file():
        source, file = own_bundle(f"{name}-source", path, leave_out=_NOT_SOURCE), ""
    else:
        installed = _installed(project, path)
        origin = json.loads(installed.read_text("direct_url.json") or "{}")
        if origin.get("dir_info", {}).get("editable"):
            return own_python(name, project, Path(unquote(urlsplit(origin["url"]).path)), install)
        file = f"{re.sub(r'[-.]', '_', project)}-{installed.version}-py3-none-any.whl"
        source = _repacked(f"{name}-source", installed, file)
    return _built_from(source, f"cp -r {source.path} /tmp/source", install(f"file:///tmp/source/{file}"))


def own_npm(name: str, path: Path, install: Callable[[str], Bundle]) -> Bundle:
    """From a package's tarball, its folder, or a program in that folder. `install` is given a tarball."""
    folder = path.resolve() if path.is_dir() else path.resolve().parent
    if path.exists() and not path.name.endswith(_TARBALLS) and not (folder / "package.json").is_file():
        raise InputError(
            f"{folder} has no package.json. Give the installed package's folder, or its tarball."
        )
    origin = folder if path.exists() and not path.name.endswith(_TARBALLS) else path
    source = own_bundle(f"{name}-source", origin, leave_out=_NOT_SOURCE)
    return _built_from(
        source, f"tar cf /tmp/source.tar -C {TOOLS_DIR} {source.name}", install("/tmp/source.tar")
    )


def _built_from(source: Bundle, first: str, bundle: Bundle) -> Bundle:
    return replace(
        bundle,
        version=source.version,
        install=f"{first} || exit\n{bundle.install}",
        build_needs=(*bundle.build_needs, source),
    )


def _installed(project: str, path: Path) -> Distribution:
    prefix = path.resolve() if path.is_dir() else path.resolve().parent.parent
    folders = [str(folder) for folder in sorted(prefix.glob("lib/python3*/site-packages"))]
    for found in distributions(name=project, path=folders):
        return found
    raise InputError(
        f"{project} is not installed in {prefix}. Give its entry point, its checkout or its wheel."
    )


def _repacked(name: str, installed: Distribution, wheel: str) -> Bundle:
    data = "-".join(wheel.split("-")[:2]) + ".data/data/"
    files = {
        re.sub(r"^(\.\./)+", data, str(file)): Path(str(file.locate()))
        for file in installed.files or ()
        if not re.search(
            r"\.pyc$|^(\.\./)+bin/|\.dist-info/(INSTALLER|REQUESTED|direct_url.json)$", str(file)
        )
    }
    files = {member: file for member, file in files.items() if file.is_file()}

    def fetch(folder: Path, arch: Arch) -> None:
        with zipfile.ZipFile(folder / wheel, "w", strict_timestamps=False) as archive:
            for member, file in files.items():
                if member.endswith(".dist-info/RECORD"):
                    archive.writestr(member, "".join(f'"{each}",,\n' for each in files))
                else:
                    archive.write(file, member)

    return Bundle(name, digest({member: content_version(file) for member, file in files.items()}), fetch)
