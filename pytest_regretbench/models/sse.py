"""Server-sent events."""

import json
import re
from collections.abc import Iterable, Iterator

from pytest_regretbench.models.exchange import Json

DONE = b"data: [DONE]\n\n"
_BLANK_LINE = re.compile(rb"\r?\n\r?\n")


def encode(data: Json) -> bytes:
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n".encode()


def split(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Each event as it was sent, as soon as it is whole."""
    held = bytearray()
    for chunk in chunks:
        searched = max(0, len(held) - 3)
        held += chunk
        while end := _BLANK_LINE.search(held, searched):
            yield bytes(held[: end.end()])
            del held[: end.end()]
            searched = 0
    if held.strip():
        yield bytes(held) + b"\n\n"


def decode(event: bytes) -> Json | None:
    """None for a comment, and for data that is not a JSON object."""
    data = b"\n".join(line[5:].strip() for line in event.splitlines() if line.startswith(b"data:"))
    if data == b"[DONE]":
        return {"type": "done"}
    try:
        value = json.loads(data.decode("utf-8", "replace"))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None
