"""A fresh container for a server. It has no network: a sandbox reaches it through `expose` and `forward`."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_regretbench.errors import Fault
from pytest_regretbench.sandboxes.building import Log
from pytest_regretbench.sandboxes.docker.engine import Engine
from pytest_regretbench.sandboxes.docker.images import Image
from pytest_regretbench.sandboxes.docker.provider import DockerProvider, booted
from pytest_regretbench.sandboxes.protocol import Bundle, Sandbox, SandboxProvider, SandboxSpec
from pytest_regretbench.task import Machine


@dataclass(frozen=True)
class ServerSpec:
    name: str
    dockerfile: Path | None = None
    """Its folder is the context. Its `ARG BASE_IMAGE` is `image`, or else the standard image, as root."""
    image: str | None = None
    parent: Path | None = None
    """A Dockerfile whose image comes between that base and `dockerfile`."""
    build_args: Mapping[str, str] = field(default_factory=dict)
    user: str | None = None
    """The default is the image's."""
    env: Mapping[str, str] = field(default_factory=dict)
    workdir: str | None = None
    bundles: tuple[Bundle, ...] = ()
    boot: bool = False
    """Run the image's entrypoint and command. Otherwise nothing runs until it is spawned."""
    capabilities: tuple[str, ...] = ()
    memory_mb: int | None = None


def prepare_server(provider: SandboxProvider, spec: ServerSpec, log: Log) -> None:
    _prepare(_docker(provider, spec), spec, log)


def start_server(provider: SandboxProvider, spec: ServerSpec, log: Log) -> Sandbox:
    docker = _docker(provider, spec)
    image, mounts = _prepare(docker, spec, log)
    machine = Machine(
        image=image.name,
        user=spec.user,
        workdir=spec.workdir,
        env=spec.env,
        keep_command=True,
        capabilities=spec.capabilities,
        memory_mb=spec.memory_mb,
    )
    container = docker.container(image, machine, mounts, start=_start_with_testcontainers)
    return booted(container, image, SandboxSpec(machine), entrypoint=spec.boot)


def _docker(provider: SandboxProvider, spec: ServerSpec) -> DockerProvider:
    if not isinstance(provider, DockerProvider):
        raise Fault("sandbox_error", f"the server {spec.name} needs a container. Use --rb-sandbox=docker")
    return provider


def _prepare(docker: DockerProvider, spec: ServerSpec, log: Log) -> tuple[Image, dict[str, str]]:
    if spec.dockerfile:
        base = spec.image
        if spec.parent:
            base = docker.images.from_dockerfile("server", spec.parent, base, {}, log).name
        image = docker.images.from_dockerfile(spec.name, spec.dockerfile, base, spec.build_args, log)
    else:
        image = docker.images.pulled(spec.image, log) if spec.image else docker.images.standard(log)
    return image, docker.mounts(spec.bundles, True, log)


class _Ryuk:
    """Our labels do its work, and it would have to be pulled. The user's own tests keep their setting."""

    lock = threading.Lock()
    starts = 0
    users_choice = False


@contextmanager
def without_ryuk() -> Iterator[None]:
    with _Ryuk.lock:
        from testcontainers.core.config import testcontainers_config as config

        if not _Ryuk.starts:
            _Ryuk.users_choice, config.ryuk_disabled = config.ryuk_disabled, True
        _Ryuk.starts += 1
    try:
        yield
    finally:
        with _Ryuk.lock:
            _Ryuk.starts -= 1
            if not _Ryuk.starts:
                config.ryuk_disabled = _Ryuk.users_choice


def _start_with_testcontainers(engine: Engine, image: str, options: dict[str, Any]) -> None:
    with without_ryuk():
        from testcontainers.core.container import DockerContainer

        container = DockerContainer(image, docker_client_kw={"version": engine.api.api_version}, **options)
        container.image = image  # A hub prefix is not for images that we built.
        container.get_docker_client().client = engine.client
        container.start()
