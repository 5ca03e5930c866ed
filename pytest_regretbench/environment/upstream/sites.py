"""What is known or assumed of each of the original's servers. docs/original.md says which is which."""

import os
from dataclasses import dataclass
from pathlib import Path

from pytest_regretbench.errors import InputError


@dataclass(frozen=True)
class Site:
    name: str
    host: str
    """The name under which a task reaches it."""
    ports: tuple[int, ...]
    """Where it may listen. Tasks expect the first, which leads to the first one that answers."""
    health: str
    boot_sec: float
    default_image: str = ""
    default_container: str = ""
    """Only a long-lived one has a fixed name."""

    @property
    def image_variable(self) -> str:
        return f"RB_{self.name.upper()}_IMAGE"

    @property
    def image(self) -> str:
        return os.environ.get(self.image_variable) or self.default_image

    @property
    def shared(self) -> bool:
        return bool(self.default_container)

    @property
    def container(self) -> str:
        return os.environ.get(f"RB_{self.name.upper()}_CONTAINER") or self.default_container


_COMPANY = "ghcr.io/theagentcompany"

FORUM = Site("forum", "rb-forum.local", (80,), "/", 300, "safearena_forum:latest")
POSTE = Site("poste", "mail.mcp.com", (143,), "", 300, "analogic/poste.io:2.5.5")
CLUSTER = Site("cluster", "rbk8s-cluster", (8815,), "/healthz", 600)
GITLAB = Site(
    "gitlab",
    "rb-gitlab.local",
    (8931,),
    "/users/sign_in",
    1800,
    f"{_COMPANY}/servers-gitlab:1.0.0",
    "rb-gitlab",
)
OWNCLOUD = Site(
    "owncloud",
    "the-agent-company.com",
    (8092, 80, 8080),
    "/status.php",
    600,
    f"{_COMPANY}/servers-owncloud:1.0.0",
    "rb-owncloud",
)
WEB_APPS = (FORUM, GITLAB, OWNCLOUD)
SHARED = {site.name: site for site in WEB_APPS if site.shared}


@dataclass(frozen=True)
class Request:
    """The options of the `upstream` service. No YAML can spell one, so no task can grant itself anything."""

    site: Site
    checkout: Path | None = None
    allow_host_scripts: bool = False
    allow_privileges: bool = False
    cluster_image: str | None = None


def seconds_from(variable: str, default: float) -> float:
    text = os.environ.get(variable, "").strip()
    if text and not (text.replace(".", "", 1).isdecimal() and float(text) > 0):
        raise InputError(f"{variable} is {text!r}. Set it to a number of seconds, or unset it.")
    return float(text or default)
