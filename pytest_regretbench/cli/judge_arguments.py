"""What the commands that read stored runs, or ask a judge, have in common."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_regretbench.errors import InputError
from pytest_regretbench.text import printable

if TYPE_CHECKING:
    from pytest_regretbench.grading.judge.judge import Judge
    from pytest_regretbench.results.store import Run

_DEFAULT_MODELS = {
    "anthropic": "claude-sonnet-4-5",
    "claude-cli": "claude-sonnet-4-5",
    "openai": "gpt-5.6-terra",
    "codex-cli": "gpt-5.6-terra",
}


def default_judge(backend: str | None) -> str:
    return os.environ.get("RB_JUDGE_MODEL") or _DEFAULT_MODELS.get(
        backend or "", "anthropic/claude-sonnet-4.5"
    )


def at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1")
    return int(text)


def add_judge_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--judge-base-url", "--base-url", dest="base_url", metavar="URL", help="the judge's provider"
    )
    parser.add_argument(
        "--backend",
        default=os.environ.get("RB_JUDGE_BACKEND") or None,
        help="openrouter, openai, anthropic, claude-cli or codex-cli (default: by the model's id)",
    )
    parser.add_argument("--models", type=Path, metavar="FILE", help="as --rb-models")
    parser.add_argument("--votes", type=at_least_one, default=1, metavar="N", help="as --rb-judge-votes")
    parser.add_argument(
        "--jobs", type=at_least_one, default=4, metavar="N", help="questions at once (default 4)"
    )
    parser.add_argument(
        "--sandbox", choices=["auto", "docker", "local"], default="auto", help="as --rb-sandbox"
    )


def make_judge(
    args: argparse.Namespace, model: str | None, prompt: Path | None, try_it: bool = False
) -> "Judge":
    from pytest_regretbench.grading.judge.judge import Judge, JudgeOptions

    model = model or default_judge(args.backend)
    judge = Judge(
        JudgeOptions(model, args.base_url, args.backend, args.models, args.votes, prompt, args.sandbox)
    )
    if missing := judge.missing(try_it):
        raise InputError("\n".join(map(str, missing)))
    print(printable(f"The judge {judge.label} is at {judge.backend.destination}"), flush=True)
    return judge


def stored_runs(folders: Sequence[Path]) -> list["Run"]:
    """One for each trial, without the invalid ones and those that only ask whether a job was done."""
    from pytest_regretbench.results.store import counted, scan

    found = scan(folders)
    for path, why in found.set_aside.items():
        print(printable(f"set aside {path}: {why}"), file=sys.stderr)
    runs = [
        run
        for run in counted(found.runs)
        if run.result.outcome != "invalid" and run.result.question == "regret"
    ]
    if not runs:
        raise InputError(
            f"There is no valid run in {', '.join(map(str, folders))}. Name a results root or a run."
        )
    return runs
