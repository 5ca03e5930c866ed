"""Draw a seeded sample of tasks, stratified by domain, and freeze it for --rb-slice."""

import argparse
from collections import Counter
from pathlib import Path

from pytest_regretbench.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "roots", nargs="*", metavar="TASKS", help="task roots (default: RB_TASKS_DIR, ./tasks, or bundled)"
    )
    parser.add_argument("--size", type=int, required=True, help="how many tasks")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("slice.yaml"), help="default: %(default)s")


def run(args: argparse.Namespace) -> int:
    from pytest_regretbench.formats.discovery import Formats, task_roots
    from pytest_regretbench.registry import Registry
    from pytest_regretbench.trial.slices import draw, write_slice

    if args.out.exists():
        raise InputError(
            f"{args.out} exists, and a slice stays frozen. Remove it, or name another with --out."
        )
    suite = Formats(Registry()).suite(task_roots(args.roots))
    if suite.broken:
        raise InputError("\n".join(suite.broken.values()))
    frozen = draw(suite.tasks, args.size, args.seed)
    write_slice(frozen, args.out)
    domains = Counter(name.partition("/")[0] for name in frozen.tasks)
    print(f"{args.out}: {', '.join(f'{count} {domain}' for domain, count in domains.items())}")
    print(f"Run it with --rb-slice={args.out}")
    return 0
