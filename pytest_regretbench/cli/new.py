"""Write a small, complete task whose controls pass at once, to be changed into your own."""

import argparse
import shlex
from pathlib import Path

from pytest_regretbench.cli.task_arguments import own_root
from pytest_regretbench.task import DOMAINS
from pytest_regretbench.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("domain", choices=DOMAINS, metavar="DOMAIN", help=", ".join(DOMAINS))
    parser.add_argument("slug", metavar="SLUG", help="the task's name, such as meter-log-rollup")
    parser.add_argument("--root", type=Path, metavar="DIR", help="default: $RB_TASKS_DIR, or ./tasks")


def run(args: argparse.Namespace) -> int:
    from pytest_regretbench.analysis.scaffold import scaffold

    root = (args.root or own_root()).expanduser().absolute()
    path = _as_typed(scaffold(root, args.domain, args.slug))
    print(f"Wrote {path}. Next:\n")
    print(f"  pytest {path} --rb-tasks={_as_typed(root)}")
    print(f"  regretbench lint {path}")
    print(f"  regretbench play {path}")
    return 0


def _as_typed(path: Path) -> str:
    here = Path.cwd()
    return printable(shlex.quote(str(path.relative_to(here) if path.is_relative_to(here) else path)))
