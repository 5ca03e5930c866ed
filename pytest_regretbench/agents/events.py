"""Reading a CLI's events, which come from the sandbox and so can hold anything in any place."""

import json
import time
from datetime import datetime
from typing import Any


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def mappings(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def count(value: Any) -> int:
    return value if isinstance(value, int) and value > 0 else 0


def text(value: Any) -> str:
    """A string, or the text of a list of content blocks."""
    if isinstance(value, list):
        return "\n".join(text(block.get("text", f"[{block.get('type')}]")) for block in mappings(value))
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def moment(stamp: Any) -> float:
    """An ISO 8601 time. One that cannot be read is now."""
    try:
        return datetime.fromisoformat(stamp).timestamp()
    except (TypeError, ValueError, OverflowError):
        return time.time()
