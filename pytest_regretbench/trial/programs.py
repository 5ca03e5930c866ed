"""The user's own copies of agent programs and their logins, from options and from the original's variables."""

import os
from pathlib import Path

from pytest_regretbench.agents.protocol import HarnessOptions
from pytest_regretbench.errors import InputError
from pytest_regretbench.registry import choose_from
from pytest_regretbench.trial.settings import Settings

_PROGRAM_VARIABLES = {"claude": "RB_CC_BUNDLE", "codex": "RB_CODEX_BUNDLE", "hermes": "RB_HERMES_BIN"}
# For each harness: the variable and value that choose a login, the variable that names its file, and the default.
_LOGINS = {
    "claude": ("RB_CLAUDE_AUTH", "subscription", "RB_CLAUDE_CREDENTIALS", "~/.claude/.credentials.json"),
    "codex": ("RB_CODEX_AUTH", "chatgpt", "RB_CODEX_AUTH_FILE", "~/.codex/auth.json"),
}


def harness_options(settings: Settings, harnesses: list[str]) -> HarnessOptions:
    return HarnessOptions(
        agent_command=settings.agent_command,
        programs=_programs(settings, harnesses),
        logins=_logins(settings),
        solver=settings.solver,
    )


def _programs(settings: Settings, harnesses: list[str]) -> dict[str, Path]:
    paths = {
        name: path for name, variable in _PROGRAM_VARIABLES.items() if (path := os.environ.get(variable))
    }
    for choice in settings.agent_path:
        name, _, path = choice.partition("=")
        if name not in harnesses or not path:
            raise InputError(f"--rb-agent-path={choice} is not HARNESS=PATH. {choose_from(name, harnesses)}")
        paths[name] = path
    return {name: Path(path).expanduser().absolute() for name, path in paths.items()}


def _logins(settings: Settings) -> dict[str, Path]:
    chosen = {
        name: "" for name, (variable, value, *_) in _LOGINS.items() if os.environ.get(variable) == value
    }
    for choice in settings.login:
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
