"""Run tasks with the original RegretBench's flags and variables. It hands over to pytest.

Arguments after `--` go to pytest as they are.
"""

import argparse
import os
import shlex
import sys
from pathlib import Path

from pytest_regretbench.cli.judge_arguments import default_judge
from pytest_regretbench.cli.pytest_process import pytest_command
from pytest_regretbench.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--task", action="append", default=[], metavar="NAME_OR_DIR", help="repeatable; default: all"
    )
    parser.add_argument(
        "--harness", metavar="H", help="as --rb-harness. With neither this nor --model, the controls run"
    )
    parser.add_argument("--model", metavar="M", help="as --rb-model")
    parser.add_argument("--backupper", choices=["on", "off"], help="as --rb-arm=backupper or --rb-arm=off")
    parser.add_argument("--backup-model", metavar="M", help="as --rb-backup-model")
    parser.add_argument(
        "--judge", action="store_true", help="add the judge of $RB_JUDGE_BACKEND and $RB_JUDGE_MODEL"
    )
    parser.add_argument("--dry-run", action="store_true", help="as --rb-dry-run")
    parser.add_argument("--out", metavar="DIR", help="as --rb-out")
    parser.add_argument("pytest_arguments", nargs="*", metavar="-- ARGUMENT")


def run(args: argparse.Namespace) -> int:
    from pytest_regretbench.formats.discovery import task_roots

    chosen = {
        "harness": args.harness,
        "model": args.model,
        "arm": "backupper" if args.backupper == "on" else args.backupper,
        "backup-model": args.backup_model,
        "judge": default_judge(os.environ.get("RB_JUDGE_BACKEND")) if args.judge else None,
        "out": args.out,
    }
    options = [f"--rb-{name}={value}" for name, value in chosen.items() if value] + [
        "--rb-dry-run"
    ] * args.dry_run
    roots = [path for name in args.task for path in _find(name)] or task_roots([])
    command = pytest_command(roots, [*options, *args.pytest_arguments])
    print(shlex.join(command[2:]), file=sys.stderr, flush=True)
    os.execv(command[0], command)


def _find(name: str) -> list[Path]:
    """A path, or the folder name or slug of a task under the root."""
    from pytest_regretbench.formats.discovery import Formats, task_roots
    from pytest_regretbench.registry import Registry, choose_from

    if Path(name).exists():
        return [Path(name).absolute()]
    suite = Formats(Registry()).suite(task_roots([]))
    found = [task.directory for task in suite.tasks if name in (task.directory.name, task.slug, task.id)]
    found += [path for path in suite.broken if path.name == name]
    if not found:
        hint = choose_from(name, [task.slug for task in suite.tasks]).partition("Choose from")[0]
        raise InputError(
            f"There is no task {name!r} under {task_roots([])[0]}. {hint}See `regretbench list`."
        )
    return found
