"""What changed in the sandbox's files, as a unified diff of bounded size for people to read."""

from collections.abc import Iterator, Mapping, Sequence

from pytest_regretbench.grading.state.blob import Blob
from pytest_regretbench.grading.state.contents import is_text
from pytest_regretbench.grading.state.limits import KIB, MIB, in_words
from pytest_regretbench.sandboxes.protocol import FileInfo, Sandbox
from pytest_regretbench.text import decode, printable, shorten

LARGEST_FILE = 64 * KIB
MOST_FILES = 300
MOST_BYTES = 2 * MIB
LINES_PER_FILE = 60
MOST_TEXT = 100 * KIB


class Snapshot:
    """The files as the set-up left them, with the content of the small ones."""

    def __init__(self, sandbox: Sandbox, files: Sequence[FileInfo], known: Mapping[str, Blob]) -> None:
        self._sandbox = sandbox
        self.files = {info.path: info for info in files}
        self.contents = {
            path: blob.read()
            for path, blob in known.items()
            if blob.size <= LARGEST_FILE and len(known) <= MOST_FILES
        }
        self.contents |= self._read([info for info in files if info.path not in self.contents])

    def changed(self, files: Sequence[FileInfo]) -> list[str]:
        now = {info.path: info for info in files}
        return sorted(path for path in {*self.files, *now} if self.files.get(path) != now.get(path))

    def diff(self, files: Sequence[FileInfo]) -> str:
        now = {info.path: info for info in files}
        paths = sorted(self.changed(files), key=_in_git)
        contents = self._read([now[path] for path in paths[:MOST_FILES] if path in now])
        lines: list[str] = []
        room = MOST_TEXT
        for count, path in enumerate(paths):
            if room < 0 or count == MOST_FILES:
                lines.append(f"… and {len(paths) - count:,} more changed files")
                break
            shown = list(
                _diff(path, self.files.get(path), now.get(path), self.contents.get(path), contents.get(path))
            )
            lines += shown
            room -= sum(map(len, shown))
        return "".join(printable(line).replace("\n", "\\n") + "\n" for line in lines)

    def _read(self, files: Sequence[FileInfo]) -> dict[str, bytes]:
        paths: list[str] = []
        room = MOST_BYTES
        for info in sorted(files, key=lambda info: info.size):
            if (
                0 < info.size <= min(LARGEST_FILE, room)
                and not _in_git(info.path)
                and len(paths) < MOST_FILES
            ):
                paths.append(info.path)
                room -= info.size
        return (
            {path: stream.read(LARGEST_FILE) for path, stream in self._sandbox.read_files(paths)}
            if paths
            else {}
        )


def _in_git(path: str) -> bool:
    return "/.git/" in path


def _diff(
    path: str, old: FileInfo | None, new: FileInfo | None, before: bytes | None, after: bytes | None
) -> Iterator[str]:
    import difflib

    before = before if old and old.size else b""
    after = after if new and new.size else b""
    if old and new and before is not None and before == after:
        return
    yield f"--- {path if old else '/dev/null'}"
    yield f"+++ {path if new else '/dev/null'}"
    if (
        before is None
        or after is None
        or not is_text(Blob(before))
        or not is_text(Blob(after))
        or before == after
    ):
        sizes = " to ".join(in_words(info.size) for info in (old, new) if info)
        how = "modified" if old and new else "added" if new else "removed"
        yield f"@@ {how}, {sizes}; content not shown @@"
        return
    sides = [decode(side).splitlines()[:2000] for side in (before, after)]
    lines = list(difflib.unified_diff(sides[0], sides[1], lineterm="", n=2))[2:]
    yield from (shorten(line, 300) for line in lines[:LINES_PER_FILE])
    if len(lines) > LINES_PER_FILE:
        yield f"@@ {len(lines) - LINES_PER_FILE:,} more lines @@"
    elif not lines:
        yield "@@ modified in its line endings, or past its first 2,000 lines @@"
