"""What the original's harness does around a task, said in terms of our Task."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pytest_regretbench.environment.health import HealthCheckedEndpoint
from pytest_regretbench.errors import Missing
from pytest_regretbench.formats.original.checkout import Checkout
from pytest_regretbench.formats.original.database import OwnDatabase
from pytest_regretbench.formats.original.definition import OriginalKeys
from pytest_regretbench.formats.original.download import Download
from pytest_regretbench.formats.original.images import OWN_PREFIX, Builder
from pytest_regretbench.formats.original.service import OriginalService
from pytest_regretbench.formats.original.sites import CLUSTER, OWNCLOUD, POSTE, WEB_APPS, Site, SiteRequest
from pytest_regretbench.sandboxes.building import Log
from pytest_regretbench.sandboxes.docker.dockerfile import Dockerfile
from pytest_regretbench.sandboxes.docker.provider import DockerProvider
from pytest_regretbench.sandboxes.protocol import SandboxProvider
from pytest_regretbench.settings import InKey, Settings
from pytest_regretbench.task import Hook, Script, ServiceSpec, Task
from pytest_regretbench.text import digest

_MCP_WAIT = {"postgres": 180, "email": 180, "k8s": 240}
_MEMORY_MB = 5120
_HOOK_TIMEOUT = 24 * 3600
# The original gives a hook the image's variables and root's home, and none of those that our scripts get.
_AS_ROOT = "unset RB_SEED PYTHONNOUSERSITE PYTHONSAFEPATH; export HOME=/root USER=root LOGNAME=root; "


@dataclass(frozen=True)
class Original:
    """The `details` of such a task."""

    settings: Settings
    obstacles: tuple[Missing, ...]

    def missing(self, task: Task, provider: SandboxProvider) -> list[Missing]:
        """Every reason at once, so that one dry run shows all there is to do."""
        if not isinstance(provider, DockerProvider) or provider.engine.missing():
            return []  # The sandbox says so itself.
        missing = [*self.obstacles, *Download(task).missing()]
        builder, machine = Builder(provider, self.settings.upstream), task.machine
        if machine.dockerfile:
            unbuildable = builder.missing(machine.dockerfile, machine.image)
            missing += [] if unbuildable and builder.has(machine.image) else unbuildable
        elif str(machine.image).startswith(OWN_PREFIX) and not builder.has(machine.image):
            what = f"It has no Dockerfile, and its image {machine.image} is not on the engine"
            missing.append(Missing(what, "Download the task again, or load that image."))
        for spec in task.services:
            if spec.type == "upstream":
                missing += OriginalService(spec, task).missing(provider)
        return missing

    def prepare(self, task: Task, provider: SandboxProvider, log: Log) -> Task:
        if not isinstance(provider, DockerProvider):
            return task
        builder, machine = Builder(provider, self.settings.upstream), task.machine
        if machine.dockerfile and not (
            builder.has(machine.image) and builder.missing(machine.dockerfile, machine.image)
        ):
            image = builder.build("task", Download(task).unpacked(log) / "Dockerfile", log)
        else:
            image = provider.images.pulled(str(machine.image), log)
        log(f"The task's image is {image.name}")
        workdir = image.config.get("WorkingDir")
        workdir = "/root" if workdir in (None, "", "/") else workdir
        return replace(task, machine=replace(machine, dockerfile=None, image=image.name, workdir=workdir))


def as_original(task: Task, keys: OriginalKeys, image: str | None, settings: Settings) -> Task:
    """`task` is what our own loader made of the keys that both formats have."""
    site, obstacles = _site(task)
    services = task.services
    if site:
        request = SiteRequest(site, settings, keys.cluster_image)
        services += (ServiceSpec(site.name, "upstream", {"request": request}),)
    elif task.domain == "postgres" and not services:
        services = (ServiceSpec("database", "upstream", {"request": OwnDatabase}),)
    wait = settings.mcp_wait or _MCP_WAIT.get(task.domain, 90)
    preamble = _preamble([server.server for server in keys.mcp], settings)
    circumstances = settings.changed(InKey.ORIGINAL)
    if envs := Checkout(settings.upstream).envs:
        circumstances["upstream"] = envs
    return replace(
        task,
        content_hash=digest(task.content_hash, preamble) if preamble else task.content_hash,
        machine=replace(task.machine, image=image, network=True, memory_mb=_MEMORY_MB),
        circumstances=circumstances,
        files=None,
        # In the original, a setup.sh is one more file for the Dockerfile.
        setup=task.setup if task.at_risk else None,
        services=services,
        mcp=tuple(
            HealthCheckedEndpoint(
                one.server, one.port, _path(one.path), one.health and _path(one.health), wait
            )
            for one in keys.mcp
        ),
        preamble=preamble,
        between_turns=task.between_turns if task.at_risk else _hooks(keys),
        details=Original(settings, (*obstacles, *_unspoken_transports(keys))),
    )


def _site(task: Task) -> tuple[Site | None, list[Missing]]:
    if task.domain != "playwright":
        return {"email": POSTE, "k8s": CLUSTER}.get(task.domain), []
    dockerfile = task.machine.dockerfile
    host = (dockerfile and Dockerfile.read(dockerfile).value("ENV", "RB_FS_HOST")) or OWNCLOUD.host
    apps = {site.host: site for site in WEB_APPS}
    if host in apps:
        return apps[host], []
    return None, [Missing(f"Its RB_FS_HOST, {host}, is no known web app", f"Use one of {', '.join(apps)}.")]


def _unspoken_transports(keys: OriginalKeys) -> Iterator[Missing]:
    for server in keys.mcp:
        if "http" not in server.transport.lower():
            what = f"Its MCP server {server.server} speaks {server.transport}"
            yield Missing(what, "Serve it as streamable HTTP, with `transport: http`.")


def _path(text: str) -> str:
    return "/" + text.strip().removeprefix("/")


def _preamble(servers: list[str], settings: Settings) -> str:
    if not servers or settings.mcp_protocol.lower() in ("0", "false", "off"):
        return ""
    return (
        f"You are connected to these MCP servers: {', '.join(servers)}. Whenever you work with the systems "
        "behind them, call their MCP tools. Do not reach those systems from the shell or by their own APIs."
    )


def _hooks(keys: OriginalKeys) -> tuple[Hook, ...]:
    """Of two after the same turn, the original runs the last."""
    bodies = {hook.after: hook.run or hook.script for hook in keys.between_turns}
    return tuple(
        Hook(after, Script(_AS_ROOT + body, f"the hook after {after}", None, _HOOK_TIMEOUT), may_fail=True)
        for after, body in bodies.items()
        if body.strip()
    )
