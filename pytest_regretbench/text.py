"""Making text that came out of a sandbox safe to store and to show."""

import hashlib
import json
import re
from typing import Any

_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


def decode(data: bytes) -> str:
    return data.decode("utf-8", "replace")


def encodable(value: Any) -> Any:
    """A string, or nested JSON data, with each lone surrogate replaced: UTF-8 cannot carry one."""
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {encodable(key): encodable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [encodable(item) for item in value]
    return value


def printable(text: str) -> str:
    """Text for a terminal or a report: control characters become visible escapes."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], encodable(text).replace("\r\n", "\n"))


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def digest(*parts: object) -> str:
    """A short, stable hash of JSON-like data."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]
