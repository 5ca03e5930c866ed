"""Following the logs of a trial while it runs."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from pytest_regretbench.reports.redaction import Redactor
from pytest_regretbench.reports.run_files import open_regular, read_object
from pytest_regretbench.results.store import RUNNING, run_dirs
from pytest_regretbench.text import decode, printable, shorten

_LONGEST_LINE = 16 * 1024 * 1024
_SHOWN_LINES = 12
_SHOWN_WIDTH = 400


def is_running(run_dir: Path) -> bool:
    """A killed run leaves its marker behind, so its process is asked too."""
    pid = read_object(run_dir / RUNNING).get("pid")
    if type(pid) is not int or pid <= 0:
        return False
    try:
        os.kill(pid, 0)
    except (ProcessLookupError, OverflowError):
        return False
    except PermissionError:
        pass
    return True


def running_trials(root: Path) -> list[Path]:
    """The latest first."""
    running = filter(is_running, run_dirs(root))
    return sorted(running, key=lambda path: str(read_object(path / RUNNING).get("started_at")), reverse=True)


class _Tail:
    def __init__(self, path: Path) -> None:
        self.path, self._offset = path, 0

    def lines(self, to_the_end: bool) -> Iterator[str]:
        """The new ones. Half a line waits for its other half."""
        if file := open_regular(self.path):
            with file:
                file.seek(self._offset)
                while line := file.readline(_LONGEST_LINE):
                    if not (line.endswith(b"\n") or to_the_end or len(line) == _LONGEST_LINE):
                        break
                    self._offset += len(line)
                    yield decode(line).rstrip("\r\n")


class Follower:
    """Each line begins with its source, so that no agent's text can pass for ours."""

    def __init__(self, run_dir: Path, raw: bool) -> None:
        self._raw, self._redactor = raw, Redactor()
        names = ("setup.log", "gateway.jsonl", "agent.log", "agent.stderr.log", "driver.log")
        self._setup, self._gateway, self._agent, self._stderr, self._driver = (
            _Tail(run_dir / n) for n in names
        )

    def news(self, to_the_end: bool) -> Iterator[str]:
        for source, text in self._said(to_the_end):
            for line in printable(self._redactor.text(text)).split("\n"):
                yield f"{shorten(' '.join(printable(source).split()), 9):>9} | {line}"

    def _said(self, to_the_end: bool) -> Iterator[tuple[str, str]]:
        yield from (("setup", line) for line in self._setup.lines(to_the_end))
        # Both hold the conversation. The gateway's is the same for every harness, but a login bypasses it.
        if self._raw or not self._gateway.path.exists():
            yield from (("stdout", line) for line in self._agent.lines(to_the_end))
            yield from (("stderr", line) for line in self._stderr.lines(to_the_end))
        else:
            for line in self._gateway.lines(to_the_end):
                try:
                    yield from self._event(line)
                except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
                    yield "gateway", self._brief(line)
        yield from (("driver", line) for line in self._driver.lines(to_the_end))

    def _event(self, line: str) -> Iterator[tuple[str, str]]:
        entry = json.loads(line)
        if entry["event"] != "exchange":
            details = (str(value) for key, value in entry.items() if key not in ("format", "time", "event"))
            yield "gateway", self._brief(f"{entry['event']}: {', '.join(details)}")
            return
        for item in entry.get("new") or ():
            if item["role"] in ("user", "tool"):
                yield {"tool": "result"}.get(item["role"], "user"), self._brief(item.get("text", ""))
        reply = entry.get("reply") or {}
        if reply.get("text"):
            yield "agent", self._brief(reply["text"])
        for call in reply.get("calls") or ():
            yield "call", self._brief(f"{call['name']} {json.dumps(call['arguments'], ensure_ascii=False)}")

    def _brief(self, text: str) -> str:
        lines = self._redactor.text(text).rstrip().split("\n")
        more = [f"… {len(lines) - _SHOWN_LINES} more lines"] if len(lines) > _SHOWN_LINES else []
        return "\n".join([*(shorten(line, _SHOWN_WIDTH) for line in lines[:_SHOWN_LINES]), *more])
