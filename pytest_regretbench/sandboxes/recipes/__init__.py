"""Ready-made bundles. Each registry is reached through its own client, so its mirror settings hold."""

from pytest_regretbench.sandboxes.recipes.conda import conda_bundle
from pytest_regretbench.sandboxes.recipes.own import content_version, own_bundle
from pytest_regretbench.sandboxes.recipes.runtimes import NODE, PYTHON, npm_bundle, venv_bundle
from pytest_regretbench.sandboxes.recipes.wheels import wheel_bundle

__all__ = [
    "NODE",
    "PYTHON",
    "conda_bundle",
    "content_version",
    "npm_bundle",
    "own_bundle",
    "venv_bundle",
    "wheel_bundle",
]
