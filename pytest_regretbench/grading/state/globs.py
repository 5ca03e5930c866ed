"""Globs over a sandbox's paths: `*` and `?` stay in a folder, `**` crosses folders, `~` is the home."""

import posixpath
import re
from collections.abc import Iterable

_PART = re.compile(r"\*\*/|\*\*|\*|\?|\[[!^]?+\]?+[^\]/]*\]|\{[^{}]*,[^{}]*\}|.", re.DOTALL)
_WILD = re.compile(r"[*?\[{]")
_FIXED = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class Globs:
    """A glob that names a folder covers all that is below it, unless its last part has a wildcard."""

    def __init__(self, patterns: Iterable[str], home: str = "/", workdir: str = "/") -> None:
        absolute = [_absolute(pattern, home, workdir) for pattern in patterns]
        self.roots = sorted({_root(pattern) for pattern in absolute})
        self._regex = re.compile("|".join(map(_whole, absolute)) or "(?!)", re.DOTALL)

    def __contains__(self, path: str) -> bool:
        return self._regex.fullmatch(path) is not None


def _absolute(pattern: str, home: str, workdir: str) -> str:
    if pattern == "~" or pattern.startswith("~/"):
        pattern = home.rstrip("/") + "/" + pattern[2:]
    elif pattern.startswith("**"):
        pattern = "/" + pattern
    return posixpath.normpath(posixpath.join(workdir, pattern))


def _root(pattern: str) -> str:
    wild = _WILD.search(pattern)
    return posixpath.dirname(pattern[: wild.start()]) if wild else pattern


def _whole(pattern: str) -> str:
    below = "" if _WILD.search(posixpath.basename(pattern)) else "(?:/.*)?"
    # A name such as `report [final].txt` also stands for itself.
    return f"(?:{_translate(pattern)}{below}|{re.escape(pattern)})"


def _translate(pattern: str) -> str:
    return "".join(map(_translate_part, _PART.findall(pattern)))


def _translate_part(part: str) -> str:
    if part in _FIXED:
        return _FIXED[part]
    if len(part) == 1:
        return re.escape(part)
    if part[0] == "{":
        return "(?:" + "|".join(map(_translate, part[1:-1].split(","))) + ")"
    negated = part[1] in "!^"
    members = "-".join(map(re.escape, part[1 + negated : -1].split("-")))
    translated = f"[{'^/' * negated}{members}]"
    try:
        re.compile(translated)
    except re.error:
        return re.escape(part)
    return translated
