"""The agent's side: @playwright/mcp and Chromium, in its own sandbox."""

import json
from pathlib import Path

from pytest_regretbench.environment.mcp import BRIDGE, serve_stdio
from pytest_regretbench.environment.protocol import ClientNeeds
from pytest_regretbench.sandboxes.protocol import STATE_DIR, NewFile, Sandbox
from pytest_regretbench.sandboxes.recipes import npm_bundle
from pytest_regretbench.task import McpEndpoint

_MCP_PORT = 8931
_STATE = f"{STATE_DIR}/browser"
_SERVER = npm_bundle(
    "playwright-mcp",
    "@playwright/mcp@0.0.79",
    # Most of its start is spent compiling, so it is started once now.
    then='NODE_COMPILE_CACHE="$PWD/compiled" bin/playwright-mcp --version',
)
_CHROMIUM_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--no-first-run",
)
# The tool names what it saves unasked by the time. Any other file in the same folder was chosen.
_STAMP = "????-??-??T??-??-??-???Z"

NEEDS = ClientNeeds(
    requires=("chromium-headless-shell",),
    bundles=(BRIDGE, _SERVER),
    automatic=tuple(f"~/Downloads/{kind}-{_STAMP}.*" for kind in ("page", "console", "response")),
)


def serve_browser(sandbox: Sandbox, logs: Path) -> McpEndpoint:
    """Chromium itself starts with the first page, and then lasts as long as the trial."""
    config = {
        "browser": {
            "browserName": "chromium",
            "isolated": True,
            "launchOptions": {
                "executablePath": "/usr/bin/chromium-headless-shell",
                "headless": True,
                "chromiumSandbox": False,
                "args": _CHROMIUM_FLAGS,
            },
        },
        "outputDir": f"{sandbox.account.home}/Downloads",
        # The agent's shell reaches the same files, so the tool's own fence would only close routes.
        "allowUnrestrictedFileAccess": True,
        "timeouts": {"action": 30_000, "navigation": 90_000},
    }
    sandbox.put(
        [NewFile(f"{_STATE}/config.json", json.dumps(config).encode()), NewFile(f"{_STATE}/tmp", None, 0o755)]
    )
    env = {
        "NODE_COMPILE_CACHE": f"{_SERVER.path}/compiled",
        # The profile, its cache and unfinished downloads all go here, where no copy is looked for.
        "TMPDIR": f"{_STATE}/tmp",
        "XDG_CACHE_HOME": f"{_STATE}/cache",
        "XDG_CONFIG_HOME": f"{_STATE}/config",
    }
    command = [f"{_SERVER.path}/bin/playwright-mcp", "--config", f"{_STATE}/config.json"]
    return serve_stdio(sandbox, "playwright", _MCP_PORT, command, logs=logs, env=env, cwd=sandbox.workdir)
