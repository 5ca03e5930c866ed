"""The agent's user, as the sandbox's own passwd and group files describe it."""

from __future__ import annotations

import os


def _table(path: str) -> list[list[str]]:
    try:
        with open(path, "rb") as file:
            return [[*os.fsdecode(line).split(":"), *[""] * 6] for line in file.read().splitlines()]
    except OSError:
        return []


class Account:
    def __init__(self, wanted: str) -> None:
        """`wanted` is written as for Docker: a name or number, and optionally `:group`."""
        user, _, group = wanted.partition(":")
        row = next((row for row in _table("/etc/passwd") if user in (row[0], row[2])), None)
        if row is None and user != "root" and not user.isdigit():
            raise ValueError(f"the image has no user {user!r}")
        row = row or [user, "", user if user.isdigit() else "0", "0", "", "/"]
        self.name, self.uid, self.gid, self.home = row[0], int(row[2]), int(row[3]), row[5] or "/"
        groups = _table("/etc/group")
        if group:
            self.gid = int(next((row[2] for row in groups if row[0] == group), group))
        self.groups = [self.gid, *(int(row[2]) for row in groups if self.name in row[3].split(","))]

    def may(self, status: os.stat_result, bit: int) -> bool:
        """Whether it has that permission, or owns the file and so can take it."""
        if self.uid in (0, status.st_uid):
            return True
        return bool(status.st_mode & (bit << 3 if status.st_gid in self.groups else bit))
