"""Bundles of MCP servers that are written in Python."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from pytest_regretbench.sandboxes.protocol import Bundle
from pytest_regretbench.sandboxes.recipes import venv_bundle

# Both servers die on import with version 2 of the SDK. Without its `cli` extra it starts sooner.
_SDK = "mcp==1.30.0"
_PINS = (
    "anyio==4.16.0",
    "httpx==0.29.0",
    "pydantic==2.14.4",
    "pydantic-settings==2.16.4",
    "starlette==1.11.2",
)


def python_server(
    name: str,
    *requirements: str,
    launcher: Path,
    overrides: Sequence[str] = (),
    without: Sequence[str] = (),
    then: str = "",
) -> Bundle:
    """`launch_command` runs `launcher` in it. `without` names dependencies that need not be installed."""
    left_out = [f"{package}; sys_platform == 'none'" for package in without]
    source = launcher.read_text(encoding="utf-8")
    return venv_bundle(
        name,
        *requirements,
        overrides=[_SDK, *overrides, *left_out],
        pins=_PINS,
        then=f"{then}\nprintf %s {shlex.quote(source)} > serve.py",
    )


def launch_command(bundle: Bundle, *arguments: str) -> list[str]:
    return [f"{bundle.path}/bin/python", "-I", f"{bundle.path}/serve.py", *arguments]
