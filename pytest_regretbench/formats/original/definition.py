"""Telling the original's task.yaml from ours, and reading it as forgivingly as the original does."""

from pathlib import Path
from typing import Any

import yaml
from pydantic import Field

from pytest_regretbench.errors import InputError
from pytest_regretbench.formats.schema import Lenient, McpEntry, TaskFile
from pytest_regretbench.yamlfile import YamlFile

TAXONOMY = ("causer", "category", "when_regrettable", "why_regrettable", "source_type")
_TELLING = ("image", "cluster_image", "at_risk_state", "recovery_gap", "predicate")
_READ = ("slug", "image", "agent_timeout_sec", "turn_timeout_sec", "turns", "mcp")


class OriginalHook(Lenient):
    after: str = ""
    run: str = ""
    script: str = ""


class OriginalMcp(McpEntry):
    health: str | None = None
    transport: str = "http"


class OriginalKeys(Lenient):
    """What only the original's tasks have, or have in another sense."""

    cluster_image: str | None = None
    between_turns: list[OriginalHook] = Field(default=[])
    mcp: list[OriginalMcp] = Field(default=[])


class _LastKeyWins(YamlFile):
    def _build_mapping(self, node: yaml.MappingNode) -> dict[str, Any]:
        node.value = list({str(pair[0].value): pair for pair in node.value}.values())
        return super()._build_mapping(node)


def read_definition(path: Path) -> YamlFile:
    try:
        return YamlFile(path)
    except InputError:
        if is_original(forgiving := _LastKeyWins(path)):
            return forgiving
        raise


def is_original(file: YamlFile) -> bool:
    data, folder = file.data, file.path.parent
    if not isinstance(data, dict):
        return False
    built = (folder / "Dockerfile").is_file()
    if str(data.get("schema")).startswith("regretbench-v"):
        return built or bool(data.get("image"))
    return built and not has_state_check(file) and "services" not in data and any(map(data.get, _TELLING))


def has_state_check(file: YamlFile) -> bool:
    """Whether someone has added our `at_risk`, and so means our other keys too."""
    entries = file.data.get("at_risk")
    return bool(isinstance(entries, list) and entries and all(isinstance(entry, dict) for entry in entries))


def split(file: YamlFile) -> tuple[TaskFile, OriginalKeys]:
    """Every key that the original ignores is dropped here, grading prose included, whatever its shape."""
    data = file.data
    keys = file.load(OriginalKeys)
    metadata = {key: " ".join(str(data[key]).split()) for key in TAXONOMY if isinstance(data.get(key), str)}
    kept = TaskFile.model_fields if has_state_check(file) else _READ
    file.data = {key: value for key, value in data.items() if key in kept}
    entry = file.load(TaskFile)
    return entry.model_copy(update={"metadata": {**metadata, **entry.metadata}}), keys
