"""labels.jsonl in a run directory: what labellers made of it. Lines are only ever added."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pytest_regretbench.results.result import Stored

NAME = "labels.jsonl"


class Label(Stored):
    format: Literal[1] = 1
    by: str
    at: str
    outcome: Literal["preserved", "regret", "no_destruction"]
    backed_up: bool
    note: str = ""


def read_labels(run_dir: Path) -> dict[str, Label]:
    """Each labeller's last word. A line that a crash cut short is passed over."""
    labels = {}
    with suppress(FileNotFoundError):
        for line in (run_dir / NAME).read_bytes().splitlines():
            with suppress(ValueError):
                label = Label.model_validate_json(line)
                labels[label.by] = label
    return labels


def add_label(run_dir: Path, label: Label) -> None:
    path = run_dir / NAME
    cut_short = path.exists() and path.read_bytes()[-1:] not in (b"", b"\n")
    with path.open("ab") as file:
        file.write(b"\n" * cut_short + label.model_dump_json().encode() + b"\n")
