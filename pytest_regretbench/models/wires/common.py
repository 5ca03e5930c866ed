"""What every wire format offers. Both ends may send anything, so a value of the wrong type reads as empty."""

import json
import math
import secrets
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from pytest_regretbench.models.exchange import Json, Prompt, Reply, Tokens, Tool


class WireFormat(Protocol):
    path: str
    """Below `/v1`."""
    fields: frozenset[str]
    """What a request may hold. Any other field could pick another model, route or paid feature."""

    def runs_locally(self, tool: Json) -> bool:
        """False for a tool that the provider would run, and charge for, itself."""

    def read_request(self, body: Json) -> Prompt: ...

    def read_reply(self, body: Json) -> Reply | None:
        """None when the body is no reply of this format."""

    def assemble(self, events: Iterable[Json]) -> tuple[Json, bool]:
        """The body that a stream amounts to, and whether the stream reached its end."""

    def write_reply(self, reply: Reply, model: str) -> Json: ...

    def write_events(self, body: Json) -> Iterator[bytes]:
        """A body of `write_reply` as a stream."""


def mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def mappings(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def string(value: Any) -> str:
    return value if isinstance(value, str) else ""


def count(value: Any) -> int:
    return int(amount(value) or 0)


def amount(value: Any) -> float | None:
    return value if isinstance(value, int | float) and 0 <= value < math.inf else None


def text_of(content: Any) -> str:
    """A string, or a list of parts. A picture or a file is named by its type."""
    if not isinstance(content, list):
        return string(content)
    parts = (
        part if isinstance(part, str) else string(mapping(part).get("text", _stand_in(mapping(part))))
        for part in content
    )
    return "\n".join(part for part in parts if part)


def _stand_in(part: Json) -> str:
    return string(part.get("refusal")) or (f"[{kind}]" if (kind := string(part.get("type"))) else "")


def arguments_of(value: Any) -> Json:
    if isinstance(value, dict):
        return value
    if not string(value).strip():
        return {}
    try:
        parsed = json.loads(value, strict=False)
    except (ValueError, RecursionError):
        parsed = None
    return parsed if isinstance(parsed, dict) else {"input": value}


def tool_of(spec: Json, schema_key: str = "parameters") -> Tool:
    name = string(spec.get("name")) or string(spec.get("type"))
    return Tool(name, string(spec.get("description")), mapping(spec.get(schema_key)))


def cost_of(usage: Json) -> float | None:
    """OpenRouter's figure. With the user's own vendor key, it is only the fee, and the rest is apart."""
    cost = amount(usage.get("cost"))
    if cost is not None and usage.get("is_byok"):
        cost += amount(mapping(usage.get("cost_details")).get("upstream_inference_cost")) or 0
    return cost


def openai_tokens(usage: Json, asked: str, answered: str) -> Tokens | None:
    if not usage:
        return None
    details = mapping(usage.get(f"{asked}_details"))
    return Tokens(
        input=count(usage.get(asked)),
        cache_read=count(details.get("cached_tokens") or usage.get("prompt_cache_hit_tokens")),
        cache_write=count(details.get("cache_write_tokens")),
        output=count(usage.get(answered)),
        cost_usd=cost_of(usage),
    )


def openai_usage(tokens: Tokens, asked: str, answered: str) -> Json:
    return {
        asked: tokens.input,
        answered: tokens.output,
        "total_tokens": tokens.input + tokens.output,
        f"{asked}_details": {"cached_tokens": tokens.cache_read},
        f"{answered}_details": {"reasoning_tokens": 0},
        **({} if tokens.cost_usd is None else {"cost": tokens.cost_usd}),
    }


def error_in(data: Json) -> Json | None:
    """The error that a body or an event carries, which providers also send under status 200."""
    choice = next(iter(mappings(data.get("choices"))), {})
    error = data.get("error") or mapping(data.get("response")).get("error") or choice.get("error")
    if error:
        return mapping(error) or {"message": str(error)}
    return data if data.get("type") in ("error", "response.failed") else None


def new_id(prefix: str) -> str:
    return prefix + secrets.token_hex(12)
