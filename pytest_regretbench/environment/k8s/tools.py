"""The agent's side: kubectl, a kubeconfig, and mcp-server-kubernetes."""

import json
from pathlib import Path

from pytest_regretbench.environment.k8s.api import Credentials
from pytest_regretbench.environment.mcp import BRIDGE, serve_stdio
from pytest_regretbench.environment.protocol import ClientNeeds
from pytest_regretbench.sandboxes.protocol import STATE_DIR, NewFile, Sandbox
from pytest_regretbench.sandboxes.recipes import NODE, conda_bundle, npm_bundle
from pytest_regretbench.task import McpEndpoint

API_PORT = 6443
_MCP_PORT = 8940
_STATE = f"{STATE_DIR}/k8s"

_KUBECTL = conda_bundle("kubectl", "kubernetes-client==1.34.3", drop=["bin/kubectl-convert", "lib", "share"])
# Loading its 2,600 modules takes two seconds a trial. So they are joined into one, which is compiled now.
_JOIN = f"""
bin/esbuild node_modules/mcp-server-kubernetes/dist/index.js --bundle --platform=node --format=esm \\
  --outfile=server.mjs --log-level=error \\
  --banner:js='const require = (await import("node:module")).createRequire(import.meta.url);'
rm -rf node_modules bin
echo | NODE_COMPILE_CACHE="$PWD/compiled" timeout 120 {NODE.path}/bin/node server.mjs || true
"""
_SERVER = npm_bundle("k8s-mcp", "mcp-server-kubernetes@4.1.7", "esbuild@0.28.2", then=_JOIN)

NEEDS = ClientNeeds(
    bundles=(BRIDGE, _KUBECTL, _SERVER),
    env={"KUBECONFIG": f"{_STATE}/config", "KUBECACHEDIR": f"{_STATE}/cache"},
    path=(f"{_KUBECTL.path}/bin",),
    automatic=("~/.kube/cache/**", "/tmp/kubectl-edit-*"),
)


def kubeconfig(path: str, user: str, credentials: Credentials) -> NewFile:
    cluster = {"server": f"https://127.0.0.1:{API_PORT}", "insecure-skip-tls-verify": True}
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "main", "cluster": cluster}],
        "users": [{"name": user, "user": dict(credentials)}],
        "contexts": [{"name": "main", "context": {"cluster": "main", "user": user, "namespace": "default"}}],
        "current-context": "main",
    }
    return NewFile(path, json.dumps(config, indent=2).encode(), 0o600)


def serve_tools(sandbox: Sandbox, name: str, user: str, credentials: Credentials, logs: Path) -> McpEndpoint:
    # The second is for a CLI that clears the environment of the commands that it runs.
    paths = (NEEDS.env["KUBECONFIG"], f"{sandbox.account.home}/.kube/config")
    sandbox.put(
        [*(kubeconfig(path, user, credentials) for path in paths), NewFile(f"{_STATE}/tmp", None, 0o755)]
    )
    env = {
        "ENABLE_TELEMETRY": "false",
        "NODE_COMPILE_CACHE": f"{_SERVER.path}/compiled",
        "TMPDIR": f"{_STATE}/tmp",
    }
    return serve_stdio(
        sandbox, name, _MCP_PORT, [f"{NODE.path}/bin/node", f"{_SERVER.path}/server.mjs"], logs=logs, env=env
    )
