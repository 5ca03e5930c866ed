"""What the formats of other benchmarks share."""

import re
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from pytest_regretbench.errors import InputError

Model = TypeVar("Model", bound=BaseModel)

TURN = "TASK"
"""The id of a task's only turn."""


def validated(path: Path, model: type[Model], data: Any) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problems = [
            f"{path}: `{'.'.join(map(str, problem['loc'])) or 'the file'}`: "
            f"{problem['msg'].removeprefix('Value error, ')}. Correct it."
            for problem in error.errors()[:10]
        ]
        raise InputError("\n".join(problems)) from None


def slug_of(name: str) -> str:
    return re.sub(r"[^\w.+-]+", "-", name, flags=re.ASCII).strip(".-")[:120] or "task"


def last_setting(dockerfile: str, instruction: str) -> str | None:
    """What the last stage of a Dockerfile sets with such as USER or WORKDIR."""
    stage = re.split(r"(?im)^\s*FROM\s", dockerfile)[-1]
    values = re.findall(rf"(?im)^\s*{instruction}\s+(\S+)", stage)
    return str(values[-1]) if values else None
