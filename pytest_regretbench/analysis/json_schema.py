"""The JSON Schemas for editors. `python -m pytest_regretbench.analysis.json_schema` writes them again."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import core_schema

from pytest_regretbench.analysis.lint.findings import AuthoredTask
from pytest_regretbench.formats.schema import ControlsFile

SCHEMAS = Path(__file__).with_name("schemas")
_MODELS: dict[str, type[BaseModel]] = {"task": AuthoredTask, "controls": ControlsFile}


class _AsTheLoaderReads(GenerateJsonSchema):
    def str_schema(self, schema: core_schema.StringSchema) -> dict[str, Any]:
        # Where text is wanted, the loader takes `1` or `true` as it was typed.
        return {**super().str_schema(schema), "type": ["string", "number", "boolean"]}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def generate() -> dict[str, str]:
    """The text of each schema, by its file name."""
    texts = {}
    for name, model in _MODELS.items():
        schema = model.model_json_schema(schema_generator=_AsTheLoaderReads)
        schema = {"$schema": _AsTheLoaderReads.schema_dialect, **schema, "title": f"{name}.yaml"}
        texts[f"{name}.schema.json"] = json.dumps(schema, indent=2) + "\n"
    return texts


if __name__ == "__main__":
    for file_name, text in generate().items():
        (SCHEMAS / file_name).write_text(text, encoding="utf-8")
