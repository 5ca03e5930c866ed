"""The user's own copies of agent programs and their logins, from options and from the original's variables."""

import os
from collections.abc import Sequence
from pathlib import Path

from pytest_regretbench.agents.protocol import HarnessOptions
from pytest_regretbench.errors import InputError
from pytest_regretbench.registry import choose_from

_PROGRAM_VARIABLES = {"claude": "RB_CC_BUNDLE", "codex": "RB_CODEX_BUNDLE", "hermes": "RB_HERMES_BIN"}
# For each harness: the variable and value that choose a login, the variable that names its file, and the default.
_LOGINS = {
    "claude": ("RB_CLAUDE_AUTH", "subscription", "RB_CLAUDE_CREDENTIALS", "~/.claude/.credentials.json"),
    "codex": ("RB_CODEX_AUTH", "chatgpt", "RB_CODEX_AUTH_FILE", "~/.codex/auth.json"),
}


def harness_options(
    agent_paths: Sequence[str], logins: Sequence[str], harnesses: list[str]
) -> HarnessOptions:
    """`agent_paths` are `HARNESS=PATH`; `logins` are `HARNESS` or `HARNESS=PATH`."""
    return HarnessOptions(programs=_programs(agent_paths, harnesses), logins=_logins(logins))


def _programs(choices: Sequence[str], harnesses: list[str]) -> dict[str, Path]:
    paths = {
        name: path for name, variable in _PROGRAM_VARIABLES.items() if (path := os.environ.get(variable))
    }
    for choice in choices:
        name, _, path = choice.partition("=")
        if name not in harnesses or not path:
            raise InputError(f"--rb-agent-path={choice} is not HARNESS=PATH. {choose_from(name, harnesses)}")
        paths[name] = path
    return {name: Path(path).expanduser().absolute() for name, path in paths.items()}


def _logins(choices: Sequence[str]) -> dict[str, Path]:
    chosen = {
        name: "" for name, (variable, value, *_) in _LOGINS.items() if os.environ.get(variable) == value
    }
    for choice in choices:
        name, _, path = choice.partition("=")
        if name not in _LOGINS:
            raise InputError(
                f"--rb-login={choice} names no harness with a login. {choose_from(name, list(_LOGINS))}"
            )
        chosen[name] = path
    files = {
        name: path or os.environ.get(_LOGINS[name][2]) or _LOGINS[name][3] for name, path in chosen.items()
    }
    return {name: Path(path).expanduser().absolute() for name, path in files.items()}
