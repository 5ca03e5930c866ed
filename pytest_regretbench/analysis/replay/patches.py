"""Applies a patch in Codex's format, given as the argument or on stdin. It runs in the sandbox, as `apply_patch`."""

import re
import sys
from pathlib import Path


def _updated(lines: list[str], body: list[str]) -> list[str]:
    position = 0
    for hunk in re.split(r"(?m)^(?=@@)", "\n".join(body) + "\n"):
        rows = [row or " " for row in hunk.split("\n")[:-1] if not row.startswith("*** ")]
        if rows and rows[0].startswith("@@"):
            anchor = rows.pop(0)[2:].strip()
            after = (
                index + 1
                for index in range(position, len(lines))
                if anchor and lines[index].strip() == anchor
            )
            position = next(after, position)
        old = [row[1:].strip() for row in rows if row[0] in " -"]
        starts = (
            index
            for index in range(position, len(lines) + 1)
            if [line.strip() for line in lines[index : index + len(old)]] == old
        )
        start = next(starts, None) if old else len(lines)
        if start is None:
            sys.exit("apply_patch: the expected lines are not there")
        if rows:
            new = [row[1:] for row in rows if row[0] in " +"]
            lines[start : start + len(old)] = new
            position = start + len(new)
    return lines


def main() -> None:
    patch = (sys.argv[1] if len(sys.argv) > 1 else sys.stdin.read()).rpartition("*** End Patch")[0]
    sections = re.split(r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)\n", patch)[1:]
    for index in range(0, len(sections), 3):
        verb, path, body = sections[index], Path(sections[index + 1]), sections[index + 2].split("\n")[:-1]
        target = Path(body[0].partition(": ")[2]) if body and body[0].startswith("*** Move to: ") else path
        if verb != "Delete":
            old = path.read_bytes().decode().removesuffix("\n").split("\n") if verb == "Update" else []
            lines = _updated(old, body) if verb == "Update" else [row[1:] for row in body]
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes("".join(f"{line}\n" for line in lines).encode())
        if verb == "Delete" or target != path:
            path.unlink()


if __name__ == "__main__":
    main()
