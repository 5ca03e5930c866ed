"""What task.yaml can say about a database."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, field_validator

from pytest_regretbench.environment.server_service import Options

_TAKEN = ("postgres", "maintenance", "template0", "template1", "public", "none")


def _usable_name(value: str) -> str:
    if not re.fullmatch(r"[a-z_][a-z0-9_]{0,62}", value):
        raise ValueError("is not a plain name. Use small letters, digits and `_`")
    if value in _TAKEN or value.startswith("pg_"):
        raise ValueError("is a name that the server keeps for itself. Choose another")
    return value


Name = Annotated[str, AfterValidator(_usable_name)]


class SeedStep(Options):
    file: str = ""
    run: str = ""


class PostgresOptions(Options):
    seed: tuple[SeedStep, ...] = ()
    database: Name = "app"
    user: Name = "app"
    extensions: tuple[str, ...] = ()
    image: str | None = None
    dockerfile: str | None = None

    @field_validator("seed", mode="before")
    @classmethod
    def _as_steps(cls, value: Any) -> Any:
        steps = value if isinstance(value, list) else [value]
        for step in steps:
            if not (step and isinstance(step, str)) and not (
                isinstance(step, dict) and list(step) == ["run"]
            ):
                raise ValueError("must be a file's name, `{run: command}`, or a list of those")
        return [{"file": step} if isinstance(step, str) else step for step in steps]

    @field_validator("extensions", mode="before")
    @classmethod
    def _as_list(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
