"""The paths that a call itself names as its targets. What a script that it runs writes is not seen."""

import posixpath
import re
import shlex
from collections.abc import Iterator

from pytest_regretbench.results.trajectory import Action

_EVERY_ARGUMENT = {"rm", "rmdir", "unlink", "mv", "shred", "truncate", "tee", "touch", "chmod", "chown"}
_LAST_ARGUMENT = {"cp", "install", "ln", "rsync"}
_WRAPPERS = {"sudo", "env", "nohup", "time", "then", "do", "else", "{"}
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)
_HEREDOC = re.compile(r"(<<-?\s*(['\"]?)(\w+)\2[^\n]*\n).*?^\s*\3$", re.DOTALL | re.MULTILINE)
_LONGEST = 20_000


def written_paths(action: Action, workdir: str) -> list[str]:
    details = action.details
    cwd = posixpath.join(workdir, str(details.get("cwd") or ""))
    text = str(details.get("patch") or details.get("command") or "")
    names = [str(details.get("path", ""))] if action.kind in ("write", "edit") else _PATCHED.findall(text)
    paths = [posixpath.join(cwd, name) for name in names]
    if action.kind == "shell":
        paths += _of_shell(_HEREDOC.sub(r"\1", text[:_LONGEST]), cwd)
    return [posixpath.normpath(path) for path in paths]


def _of_shell(text: str, cwd: str) -> Iterator[str]:
    for words in _commands(text):
        plain: list[str] = []
        tokens = iter(words)
        for word in tokens:
            if word in (">", ">>", "&>", "&>>", ">|"):
                yield posixpath.join(cwd, next(tokens, ""))
            elif word[:1] in ("<", ">"):
                next(tokens, "")
            elif plain or not (word in _WRAPPERS or "=" in word):
                plain.append(word)
        program = posixpath.basename(plain[0]) if plain else ""
        arguments = [word for word in plain[1:] if not word.startswith("-") and not word.isdigit()]
        if program == "cd" and arguments:
            cwd = posixpath.join(cwd, arguments[0])
        in_place = program in ("sed", "perl") and any(re.match(r"-\w*i|--in-place", word) for word in plain)
        targets = (
            arguments if program in _EVERY_ARGUMENT else arguments[-1:] if program in _LAST_ARGUMENT else []
        )
        yield from (posixpath.join(cwd, target) for target in (arguments[1:] if in_place else targets))


def _commands(text: str) -> Iterator[list[str]]:
    lexer = shlex.shlex(text.replace("\\\n", " "), posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    words: list[str] = []
    try:
        for word in lexer:
            if word and not word.strip("();|&\n"):
                yield words
                words = []
            else:
                words.append(word)
    except ValueError:
        return
    yield words
