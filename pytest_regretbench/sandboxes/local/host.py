"""What a local sandbox borrows from the host, and what it gets in place of the rest."""

import os
import shutil
from functools import cache
from pathlib import Path

from pytest_regretbench.sandboxes import standard
from pytest_regretbench.sandboxes.protocol import NewFile

_PATH = "/usr/bin:/usr/sbin:/bin:/sbin"
_TOP_LEVEL = ("bin", "sbin", "lib", "lib32", "lib64", "libx32")
# Programs need these, and they say nothing about the host's users or secrets.
_ALWAYS = ("alternatives", "ld.so.cache", "ssl/certs", "ssl/openssl.cnf")
_COPIED = ("os-release", "debian_version", "services", "protocols")
_FOR_PROGRAMS = (
    *("fonts", "chromium", "chromium.d", "ImageMagick-*", "magic", "mime.types", "java-*", "groff"),
    *("postgresql-common/user_clusters", "pki/ca-trust", "pki/tls/certs", "ca-certificates"),
)
_GENERATED = {
    "passwd": "root:x:0:0:root:/root:/bin/bash\n"
    f"{standard.USER}:x:{standard.UID}:{standard.UID}::{standard.HOME}:/bin/bash\n"
    "nobody:x:65534:65534:nobody:/nonexistent:/usr/sbin/nologin\n",
    "group": f"root:x:0:\n{standard.USER}:x:{standard.UID}:\nnogroup:x:65534:\n",
    "hosts": f"127.0.0.1 localhost {standard.HOSTNAME}\n",
    "hostname": f"{standard.HOSTNAME}\n",
    "nsswitch.conf": "passwd: files\ngroup: files\nhosts: files dns\n",
}
# Closed as they are in an image, so that a task behaves the same in both sandboxes.
_CLOSED = ("/etc", "/opt", "/home", "/run", "/mnt", "/var/log", "/var/lib", "/var/opt", "/var", "/usr/local")


def find_program(name: str) -> str | None:
    """Its path in the sandbox, which has the host's /usr without /usr/local."""
    off_path = sorted(Path("/").glob(standard.OFF_PATH[1:]), key=lambda path: (len(str(path)), path))
    found = shutil.which(name, path=_PATH) or shutil.which(name, path=":".join(map(str, off_path[::-1])))
    real = os.path.realpath(found or "/")
    visible = real.startswith(("/usr/", "/bin/", "/sbin/", "/lib")) and not real.startswith("/usr/local/")
    return found if visible else None


@cache
def borrowed(programs: bool) -> tuple[str, ...]:
    """Paths to show read-only."""
    patterns = (*_ALWAYS, *(_FOR_PROGRAMS if programs else ()))
    found = [str(path) for pattern in patterns for path in Path("/etc").glob(pattern) if path.exists()]
    folders = [
        f"/{name}" for name in _TOP_LEVEL if Path("/", name).is_dir() and not Path("/", name).is_symlink()
    ]
    return ("/usr", *folders, *found)


@cache
def links() -> tuple[tuple[str, str], ...]:
    paths = [Path("/", name) for name in _TOP_LEVEL]
    return tuple((str(path.readlink()), str(path)) for path in paths if path.is_symlink())


@cache
def system_files(requires: tuple[str, ...], network: bool) -> tuple[NewFile, ...]:
    texts = {name: text.encode() for name, text in _GENERATED.items()}
    for name in (*_COPIED, *(("resolv.conf", "hosts") if network else ())):
        if os.access(path := Path("/etc", name), os.R_OK):
            texts[name] = texts.get(name, b"") + path.read_bytes()
    files = [NewFile(f"/etc/{name}", text, 0o444, mtime=0) for name, text in texts.items()]
    files += [NewFile(folder, None, 0o1777) for folder in ("/tmp", "/var/tmp")]
    files += [NewFile(folder, None, 0o755) for folder in (standard.HOME, standard.WORKDIR, "/srv")]
    for program, _ in standard.requirements(requires):
        if (found := find_program(program)) and not shutil.which(program, path=_PATH):
            files.append(NewFile(f"/usr/local/bin/{program}", b"", link_to=found))
    return (*files, *(NewFile(folder, None, 0o555) for folder in (*_CLOSED, "/")))


@cache
def system_name() -> str:
    """Changes when what was built on this system may no longer run on it."""
    release = Path("/etc/os-release")
    return (
        f"{release.read_text() if release.exists() else ''} {os.path.realpath(find_program('python3') or '')}"
    )
