"""How the authoring commands are told which tasks they are for."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pytest_regretbench.errors import InputError
from pytest_regretbench.paths import shipped

if TYPE_CHECKING:
    from pytest_regretbench.formats.discovery import Formats, Suite
    from pytest_regretbench.trial.settings import Settings

TASKS_HELP = (
    "a folder, `bundled`, or a task's slug or DOMAIN/SLUG. Default: $RB_TASKS_DIR, ./tasks or bundled"
)


def add_sandbox_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sandbox", choices=["auto", "docker", "local"], default="auto", help="as --rb-sandbox"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="as --rb-seed")
    add_grant_arguments(parser)


def add_grant_arguments(parser: argparse.ArgumentParser) -> None:
    """What tasks of other formats may need from the user."""
    parser.add_argument(
        "--upstream", "--rb-upstream", type=Path, metavar="DIR", help="a checkout of the original RegretBench"
    )
    parser.add_argument(
        "--allow-host-scripts",
        "--rb-allow-host-scripts",
        action="store_true",
        help="let tasks run scripts on the host",
    )
    parser.add_argument(
        "--allow-privileges",
        "--rb-allow-privileges",
        action="store_true",
        help="start tasks that ask for them",
    )


def sandbox_settings(args: argparse.Namespace) -> "Settings":
    from pytest_regretbench.trial.settings import Settings

    return Settings(sandbox=args.sandbox, seed=args.seed, **grants(args))


def grants(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in ("upstream", "allow_host_scripts", "allow_privileges")}


def own_root() -> Path:
    return Path(os.environ.get("RB_TASKS_DIR") or "tasks").expanduser().absolute()


def chosen_suite(names: Sequence[str], formats: "Formats") -> "Suite":
    paths = [path for name in names or [""] for path in _find(name, formats)]
    return formats.load_all(paths)


def _find(name: str, formats: "Formats") -> list[Path]:
    from pytest_regretbench.formats.discovery import BUNDLED, task_root
    from pytest_regretbench.registry import choose_from

    if not name:
        name = str(own_root()) if own_root().is_dir() or os.environ.get("RB_TASKS_DIR") else BUNDLED
    if name == BUNDLED or os.path.lexists(os.path.expanduser(name)) or Path(name).is_absolute():  # noqa: PTH111
        root = task_root(name)
        if found := list(formats.find(formats.enclosing_task(root) or root)):
            return found
        raise InputError(f"There is no task in {root}. Write one with `regretbench new DOMAIN SLUG`.")
    known = {
        path: f"{path.parent.name}/{path.name}"
        for root in (own_root(), shipped("tasks"))
        for path in formats.find(root)
    }
    for path, task_id in known.items():
        if name in (task_id, path.name):
            return [path]
    close = choose_from(name, [path.name for path in known]).partition("Choose from")[0]
    raise InputError(f"{name!r} is neither a folder nor a task. {close}See `regretbench list`.")
