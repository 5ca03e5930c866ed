"""BackUpper's package as a bundle, with the launchers that make it independent of the task's image."""

import json
import shutil
from pathlib import Path

from pytest_regretbench.arms.common import ARM_STATE
from pytest_regretbench.errors import InputError
from pytest_regretbench.sandboxes.protocol import TOOLS_DIR, Arch, Bundle
from pytest_regretbench.sandboxes.recipes import NODE, content_version, own_bundle, wheel_bundle
from pytest_regretbench.text import digest

REQUIREMENT = "agents-backupper==0.1.0"

ROOT = f"{TOOLS_DIR}/backupper"
LAUNCHER = f"{ROOT}/node"
"""Stands in for `node` in the hook commands."""
HOOK = f"{ROOT}/package/dist/hook.js"
BRIEFING = f"{ROOT}/briefing.txt"
VARIABLES = f"{ARM_STATE}/variables"
"""Shell text for each trial, which only BackUpper's own processes get."""

_PROGRAMS = Path(__file__).parent / "programs"
_IN_WHEEL = "agents_backupper/_node/node_modules/agents-backupper"

_BUILD_CHECKOUT = """
(cd package
 export npm_config_cache=$(mktemp -d)
 if [ -f tsconfig.json ]; then
   npm install --no-audit --no-fund --include=dev --ignore-scripts
   npm run build
 fi
 npm install --no-audit --no-fund --omit=dev --ignore-scripts)
"""

# The briefing is what its own prompt hook says. `config set` refuses a key that a checkout no longer knows.
_INSTALL = f"""
mkdir -p bin
launcher() {{
  printf '#!/bin/sh\\n. {VARIABLES}\\nexec {NODE.path}/bin/node %s "$@"\\n' "$2" > "$1"
  chmod 755 "$1"
}}
launcher node '--require {ROOT}/programs/witness.cjs'
launcher bin/backupper {ROOT}/package/dist/cli.js
project=$(mktemp -d)
cd "$project"
node {ROOT}/package/dist/cli.js init
for setting in subagentEnabled=false subagentTimeoutSeconds=240 subagentRunner=auto mode=checker; do
  node {ROOT}/package/dist/cli.js config set "${{setting%=*}}" "${{setting#*=}}"
done
echo '{{"session_id": "1"}}' | node {HOOK} prompt |
  node -p 'JSON.parse(fs.readFileSync(0)).hookSpecificOutput.additionalContext' |
  sed "s|$project|{{{{WORKSPACE}}}}|g" > {BRIEFING}
"""


def package_bundle(checkout: Path | None) -> Bundle:
    if checkout is None:
        source, prepare = wheel_bundle("backupper", REQUIREMENT), f"ln -s {_IN_WHEEL} package"
    else:
        _check(checkout)
        built = ["dist"] if (checkout / "tsconfig.json").exists() else []
        left_out = ["node_modules", ".backupper", ".env", ".venv", *built]
        source, prepare = own_bundle("backupper", checkout, leave_out=left_out), _BUILD_CHECKOUT

    def fetch(folder: Path, arch: Arch) -> None:
        assert source.fetch
        target = folder / "package" if checkout else folder
        target.mkdir(exist_ok=True)
        source.fetch(target, arch)
        (folder / "programs").mkdir()
        for program in _PROGRAMS.glob("*.cjs"):
            shutil.copyfile(program, folder / "programs" / program.name)

    install = f"set -eo pipefail\nexport PATH={NODE.path}/bin:$PATH\n{prepare}{_INSTALL}"
    return Bundle("backupper", digest(source.version, content_version(_PROGRAMS)), fetch, install, (NODE,))


def _check(checkout: Path) -> None:
    try:
        known = "backupper" in json.loads((checkout / "package.json").read_bytes())["bin"]
    except (OSError, ValueError, KeyError, TypeError):
        known = False
    if not known or not any((checkout / name).is_file() for name in ("tsconfig.json", "dist/hook.js")):
        raise InputError(
            f"{checkout} is not a checkout of BackUpper. Name the folder that holds its package.json, "
            "with its sources or its built dist/."
        )
