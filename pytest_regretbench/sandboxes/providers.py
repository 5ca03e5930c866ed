"""Choosing a sandbox by name."""

import os
from pathlib import Path

from pytest_regretbench.errors import InputError
from pytest_regretbench.sandboxes.protocol import BuildSettings, SandboxProvider, SandboxSpec

NAMES = ("auto", "docker", "local")


def build_settings_from_env() -> BuildSettings:
    ca_bundle = os.environ.get("RB_CA_BUNDLE")
    return BuildSettings(
        base_image=os.environ.get("RB_BASE_IMAGE") or BuildSettings.base_image,
        network=os.environ.get("RB_BUILD_NETWORK") or None,
        ca_bundle=Path(ca_bundle).absolute() if ca_bundle else None,
    )


def choose_provider(name: str, build: BuildSettings) -> SandboxProvider:
    """`auto` is Docker where an engine answers, else local. Nothing is started."""
    if name not in NAMES:
        raise InputError(f"There is no sandbox {name!r}. Choose one of {', '.join(NAMES)}.")
    if name != "local":
        from pytest_regretbench.sandboxes.docker.provider import DockerProvider

        docker = DockerProvider(build)
        if name == "docker" or not docker.missing(SandboxSpec()):
            return docker
    from pytest_regretbench.sandboxes.local.provider import LocalProvider

    return LocalProvider(build)
