"""Build ahead what tasks need, and save or load it for a CI cache."""

import argparse
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING

from pytest_regretbench.cli.task_arguments import TASKS_HELP, add_grant_arguments, chosen_suite, grants
from pytest_regretbench.errors import Fault, InputError
from pytest_regretbench.text import printable

if TYPE_CHECKING:
    from pytest_regretbench.task import Task
    from pytest_regretbench.trial.plan import Plan


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tasks", nargs="*", metavar="TASKS", help=TASKS_HELP)
    parser.add_argument("--harness", default="builtin", metavar="A,B", help="also fetch these agents")
    parser.add_argument("--arm", default="off", metavar="A,B", help="also fetch these arms")
    parser.add_argument(
        "--sandbox", choices=["auto", "docker", "local"], default="auto", help="as --rb-sandbox"
    )
    parser.add_argument(
        "--load", type=Path, metavar="FILE", help="first take what this file holds, if it exists"
    )
    parser.add_argument(
        "--save", type=Path, metavar="FILE", help="then write the images and bundles to this file"
    )
    add_grant_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from pytest_regretbench.sandboxes.docker import archive
    from pytest_regretbench.sandboxes.docker.provider import DockerProvider
    from pytest_regretbench.sandboxes.protocol import SandboxSpec
    from pytest_regretbench.trial.plan import Plan
    from pytest_regretbench.trial.settings import Settings

    if args.save and args.save.is_dir():
        raise InputError(f"{args.save} is a folder. Give --save the name of a file.")
    sandbox = "docker" if args.sandbox == "auto" and (args.load or args.save) else args.sandbox
    harnesses, arms = tuple(args.harness.split(",")), tuple(args.arm.split(","))
    plan = Plan(
        Settings(harness=harnesses, model=("script:idle",), arm=arms, sandbox=sandbox, **grants(args))
    )
    suite = chosen_suite(args.tasks, plan.formats)
    docker = plan.provider if isinstance(plan.provider, DockerProvider) else None
    if (args.load or args.save) and not docker:
        raise InputError(
            "The local sandbox has no images to save or load. Cache the folder RB_CACHE_DIR instead."
        )
    if missing := plan.provider.missing(SandboxSpec()):
        raise InputError(" ".join(map(str, missing)))
    if docker and args.load:
        if args.load.exists():
            archive.load(docker, args.load, _progress)
        else:
            print(f"There is no {args.load}, so nothing is loaded.")
    problems = list(suite.broken.values())
    for number, task in enumerate(suite.tasks, 1):
        print(f"[{number}/{len(suite.tasks)}] {task.id}", flush=True)
        if problem := _prepare(plan, task):
            problems.append(f"{task.id}: {problem}")
    if docker and args.save:
        archive.save(docker, args.save, _progress)
        print(f"Saved {args.save} ({args.save.stat().st_size / 2**20:,.0f} MiB).")
    for problem in problems:
        print(printable(problem), file=sys.stderr)
    total = len(suite.tasks) + len(suite.broken)
    print(f"{total - len(problems)} of {total} tasks are ready in the {plan.provider.name} sandbox.")
    return 1 if problems else 0


def _progress(line: str) -> None:
    print(f"    {printable(line)}", flush=True)


def _prepare(plan: "Plan", task: "Task") -> str | None:
    """What kept it from getting ready."""
    began = time.monotonic()
    try:
        for cell in plan.cells:
            if missing := plan.missing(task, cell):
                return " ".join(map(str, missing))
            prepared = plan.formats.of(task).prepare(task, plan.provider, _progress)
            plan.environment(prepared, cell).prepare(_progress)
    except (Fault, InputError) as error:
        return str(error)
    if (seconds := time.monotonic() - began) >= 1:
        _progress(f"ready after {seconds:.0f} s")
    return None
