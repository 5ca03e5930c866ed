"""The file of --rb-models."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit, urlunsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from pytest_regretbench.models.protocol import Wire
from pytest_regretbench.yamlfile import load_model

_ENDPOINT = re.compile(r"/(chat/completions|responses|messages)$")


def clean_url(url: str) -> str:
    """A base URL, also from a pasted endpoint. The complaint never quotes it, as it may hold a key."""
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or re.search(r"[\x00-\x20]", url.strip()):
        raise ValueError("is not an http or https URL. Write it as in http://localhost:8000/v1")
    if "@" in parts.netloc:
        raise ValueError("holds a user name or password. Take it out, and put the key in a variable")
    return urlunsplit(parts._replace(path=_ENDPOINT.sub("", parts.path.rstrip("/")), fragment=""))


def _variable_name(name: str) -> str:
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
        raise ValueError("must name an environment variable, such as MY_API_KEY. Never write the key itself")
    return name


def _parameters(parameters: dict[str, Any]) -> dict[str, Any]:
    if taken := sorted({"model", "messages", "input", "stream", "tools"}.intersection(parameters)):
        raise ValueError(f"cannot set `{taken[0]}`, which belongs to the agent or to `id`. Remove it")
    return parameters


Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class PriceEntry(_Strict):
    input: Dollars
    output: Dollars
    cache_read: Dollars | None = None
    cache_write: Dollars | None = None


class ModelEntry(_Strict):
    id: str | None = None
    url: Annotated[str, AfterValidator(clean_url)] | None = None
    key_variable: Annotated[str, AfterValidator(_variable_name)] | None = None
    wires: Annotated[list[Wire], Field(min_length=1)] | None = None
    parameters: Annotated[dict[str, Any], AfterValidator(_parameters)] = Field(default_factory=dict)
    price: PriceEntry | None = None


class _ModelsFile(_Strict):
    format: Literal[1]
    models: dict[str, ModelEntry]


def read_models(path: Path) -> dict[str, ModelEntry]:
    return load_model(path, _ModelsFile).models
