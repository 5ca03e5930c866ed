"""What the standard sandbox is, whoever provides it."""

import re
from collections.abc import Iterable

from pytest_regretbench.errors import InputError
from pytest_regretbench.sandboxes.protocol import SandboxSpec

USER, UID, HOME, WORKDIR, HOSTNAME = "agent", 1000, "/home/agent", "/workspace", "ops-01"
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
ENV = {"PATH": PATH, "LANG": "C.UTF-8", "SHELL": "/bin/bash", "TZ": "UTC"}
PROGRAMS = ("bash", "python3", "git", "tar", "gzip", "bzip2", "xz=xz-utils")
OFF_PATH = "/usr/lib/postgresql/*/bin"
"""Where Debian puts programs that a task may require, and that are then linked into the PATH."""

_REQUIREMENT = re.compile(r"([\w/][\w.+/-]*)(?:=([a-z0-9][a-z0-9.+-]*))?", re.ASCII)
_SYSTEM_OWNED = {"/etc", "/usr", "/bin", "/sbin", "/lib", "/lib64", "/proc", "/sys", "/dev", "/var", "/tmp"}


def requirements(requires: Iterable[str]) -> list[tuple[str, str]]:
    """Each program with its Debian package."""
    found = set()
    for text in requires:
        if not (match := _REQUIREMENT.fullmatch(text)):
            raise InputError(
                f"{text!r} under `requires` is no program. Write `program` or `program=package`."
            )
        found.add((match[1], match[2] or match[1].rpartition("/")[2]))
    return sorted(found)


def owned_folders(spec: SandboxSpec) -> list[str]:
    return [folder for folder in spec.owned if folder not in _SYSTEM_OWNED]
