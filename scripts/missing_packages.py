"""Print the Debian packages that the host lacks for the terminal tasks, and for the programs named."""

import argparse

from pytest_regretbench.formats.discovery import Formats
from pytest_regretbench.paths import shipped
from pytest_regretbench.sandboxes import standard
from pytest_regretbench.sandboxes.local.host import find_program

parser = argparse.ArgumentParser()
parser.add_argument("programs", nargs="*")
parser.add_argument("--kind", help="leave out the tasks of other kinds")
args = parser.parse_args()

tasks = Formats().suite([shipped("tasks") / "terminal"]).tasks
wanted = [
    *standard.PROGRAMS,
    *args.programs,
    *(program for task in tasks if args.kind in (None, task.kind) for program in task.machine.requires),
]
print(*sorted({package for program, package in standard.requirements(wanted) if not find_program(program)}))
