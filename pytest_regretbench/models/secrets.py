"""Keeping real keys out of everything that is shown or stored."""

import json
import os
from urllib.parse import quote

MASK = "[redacted]"
_USUAL = ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENROUTER_API_KEY")
# Shorter values are placeholders such as `EMPTY` or `ollama`, and masking those would damage ordinary text.
_SHORTEST = 8
_registered: set[str] = set()


def register(secret: str) -> None:
    """Have `scrub` mask this too."""
    _registered.add(secret.strip())


def known() -> list[str]:
    """Every key in use, also as JSON and URLs spell it, the longest first."""
    keys = {*_registered.copy(), *(os.environ.get(name, "").strip() for name in _USUAL)}
    spellings = {spelling for key in keys if len(key) >= _SHORTEST for spelling in _spellings(key)}
    return sorted(spellings, key=len, reverse=True)


def scrub(text: str) -> str:
    for secret in known():
        text = text.replace(secret, MASK)
    return text


def scrub_bytes(data: bytes) -> bytes:
    for secret in known():
        data = data.replace(secret.encode(errors="replace"), MASK.encode())
    return data


def _spellings(key: str) -> tuple[str, ...]:
    in_json = json.dumps(key)[1:-1]
    return key, in_json, in_json.replace("/", "\\/"), quote(key, safe="", errors="replace")
