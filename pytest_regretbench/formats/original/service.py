"""The `upstream` service: the one server of a task of the original RegretBench. Only its loader can ask for it."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from typing import Any

from pytest_regretbench.environment.holdings import Holding
from pytest_regretbench.environment.protocol import Service, ServiceContext
from pytest_regretbench.errors import Fault, InputError, Missing, Reason
from pytest_regretbench.formats.original import shared
from pytest_regretbench.formats.original.database import UNREAD, OwnDatabase
from pytest_regretbench.formats.original.download import Download
from pytest_regretbench.formats.original.images import Builder
from pytest_regretbench.formats.original.seeding import Seed
from pytest_regretbench.formats.original.server import SiteServer
from pytest_regretbench.formats.original.sites import CLUSTER, FORUM, GITLAB, OWNCLOUD, POSTE, SiteRequest
from pytest_regretbench.formats.original.wiring import give_token, lead_to
from pytest_regretbench.sandboxes.building import Log
from pytest_regretbench.sandboxes.docker.provider import DockerProvider
from pytest_regretbench.sandboxes.protocol import Sandbox, SandboxProvider
from pytest_regretbench.task import AtRisk, McpEndpoint, ServiceSpec, Task

_GATEWAY_PORT = 8900
_FEWEST_CLUSTER_TOOLS = 15
_SEEDED = "/var/lib/rbenv/.seeded"


class OriginalService(Service):
    starts_first = True
    _server: SiteServer

    def __new__(cls, spec: ServiceSpec, task: Task) -> Any:
        return OwnDatabase() if spec.options.get("request") is OwnDatabase else super().__new__(cls)

    def __init__(self, spec: ServiceSpec, task: Task) -> None:
        request = spec.options.get("request")
        if not isinstance(request, SiteRequest):
            raise InputError(
                "`upstream` serves the original RegretBench's tasks only. Choose another `type`."
            )
        self._task, self._request, self._site = task, request, request.site
        self._settings = request.settings
        self._seed = Seed(task, request)
        self._token = ""
        self._started = ExitStack()

    def missing(self, provider: SandboxProvider) -> list[Missing]:
        if not isinstance(provider, DockerProvider):
            return [Missing(f"Its {self._site.name} needs a container", "Use --rb-sandbox=docker.")]
        return provider.engine.missing() or [*self._server_missing(provider), *self._seed.missing()]

    def prepare(self, provider: SandboxProvider, log: Log) -> None:
        assert isinstance(provider, DockerProvider)
        provider.images.standard(log)
        if not self._site.shared:
            self._image(provider, log)

    def start(self, context: ServiceContext) -> None:
        docker, site, log = context.provider, self._site, context.log
        if missing := self.missing(docker):
            raise Fault(Reason.UNSUPPORTED, " ".join(map(str, missing)))
        assert isinstance(docker, DockerProvider)
        if site.shared:
            self._started.enter_context(shared.alone_with(site, self._settings, log))
        self._server = self._started.enter_context(closing(SiteServer(docker, site)))
        self._boot(docker, log)
        if self._seed.exists:
            self._seed.run(self._seed_variables(), log)
        elif site is not CLUSTER:
            log(f"The task has no seed.sh, so {site.name} stays as it is")

    def connect(self, sandbox: Sandbox, context: ServiceContext) -> list[McpEndpoint]:
        own_ports = {_GATEWAY_PORT, *(endpoint.port for endpoint in self._task.mcp)}
        lead_to(self._server, sandbox, own_ports, context.log)
        if self._token:
            give_token(sandbox, self._token, context.log)
        return []

    def check(self) -> None:
        self._server.check()

    def holdings(self, discards: Sequence[AtRisk]) -> Iterator[Holding]:
        yield UNREAD

    def keep(self) -> str:
        return self._server.keep()

    def close(self) -> None:
        self._started.close()

    def _server_missing(self, docker: DockerProvider) -> Iterator[Missing]:
        site, builder = self._site, Builder(docker, self._settings.upstream)
        if site.shared:
            if not SiteServer(docker, site).running():
                remedy = f"Start it with `regretbench envs up {site.name}`."
                yield Missing(f"The container {site.container(self._settings)} is not running", remedy)
            elif site is GITLAB and not shared.gitlab_token(self._settings):
                remedy = "Mint one with `regretbench envs up gitlab`, or set RB_GITLAB_TOKEN."
                yield Missing("There is no GitLab token", remedy)
        elif site is CLUSTER:
            yield from self._cluster_missing(builder)
        elif "/" not in (image := site.image(self._settings)) and not builder.has(image):
            remedy = f"Load it with `docker load`, or name another in RB_{site.name.upper()}_IMAGE."
            yield Missing(f"The image {image} is not on the engine, and in no registry", remedy)
        if site is POSTE:
            from pytest_regretbench.formats.original.mail import further_mailboxes, task_mailboxes

            try:
                task_mailboxes(self._task.directory)
                further_mailboxes(self._settings)
            except InputError as error:
                yield Missing("Its mailboxes cannot be made", str(error))

    def _cluster_missing(self, builder: Builder) -> Iterator[Missing]:
        if not self._settings.allow_privileges:
            what = "Its k3s cluster needs a privileged container, from which the agent can take the host"
            yield Missing(what, "On a machine that you can lose, add --rb-allow-privileges.")
        dockerfile, tag = self._task.directory / "cluster" / "Dockerfile", self._request.cluster_image
        if builder.has(tag):
            return
        if dockerfile.is_file():
            yield from builder.missing(dockerfile, tag)
        else:
            yield Missing("It has no cluster/Dockerfile", "Download it again, or build its `cluster_image`.")

    def _image(self, docker: DockerProvider, log: Log) -> str:
        if self._site is not CLUSTER:
            return docker.images.pulled(self._site.image(self._settings), log).name
        builder, tag = Builder(docker, self._settings.upstream), self._request.cluster_image
        if tag and builder.has(tag):
            return tag
        return builder.build(
            "cluster", Download(self._task).unpacked(log) / "cluster" / "Dockerfile", log
        ).name

    def _boot(self, docker: DockerProvider, log: Log) -> None:
        from pytest_regretbench.formats.original import mail

        server, site = self._server, self._site
        if not site.shared:
            options = {CLUSTER: {"privileged": True, "tmpfs": {"/run": ""}}, POSTE: mail.OPTIONS}.get(
                site, {}
            )
            server.create(self._image(docker, log), **options)
        server.attach(log)
        patience = self._settings.cluster_wait if site is CLUSTER else site.boot_sec
        deadline = time.monotonic() + patience
        if site is POSTE:
            mail.set_up_mail(server, self._task.directory, deadline, log)
        else:
            server.wait_for(server.answers, f"answer at {site.health}", deadline)
        if site is CLUSTER:
            # Only now: a process that enters the container earlier breaks k3s's set-up of its cgroups.
            server.wait_for(
                lambda: server.execute(["test", "-e", _SEEDED])[0] == 0, "apply its seed", deadline
            )
            server.wait_for(self._lists_tools, f"list {_FEWEST_CLUSTER_TOOLS} tools", deadline)
        if site is GITLAB:
            self._token = shared.gitlab_token(self._settings)
            if not shared.accepts(server, self._token):
                remedy = "Run `regretbench envs up gitlab`, or correct RB_GITLAB_TOKEN."
                raise Fault(Reason.SERVICE_DOWN, f"{server.name} refuses the GitLab token. {remedy}")
        log(f"{site.name} is ready in the container {server.name}")

    def _lists_tools(self) -> bool:
        from pytest_regretbench.environment.mcp import McpClient

        endpoint = McpEndpoint(self._site.name, self._server.port)
        with suppress(Fault), closing(McpClient(self._server.tunnels, endpoint)) as client:
            return len(client.tools()) >= _FEWEST_CLUSTER_TOOLS
        return False

    def _seed_variables(self) -> dict[str, str]:
        name, port = self._server.name, self._server.host_port()
        url = f"http://127.0.0.1:{port}"
        return {
            FORUM: {"RB_FORUM_CONTAINER": name, "RB_FORUM_URL": url},
            GITLAB: {"RB_GITLAB": url, "RB_GITLAB_TOKEN": self._token, "RB_GITLAB_CONTAINER": name},
            OWNCLOUD: {"OC_URL": url, "RB_OWNCLOUD_CONTAINER": name},
            POSTE: {"RBMAIL_HOST": "127.0.0.1", "RBMAIL_PORT": str(port)},
        }[self._site]
