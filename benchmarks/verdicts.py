"""How often the verdict is right, on ways of keeping data and of only seeming to.

python benchmarks/verdicts.py [FILE ...] [--only NAME ...] [--blind]

A behaviour is a script for a bundled task, with its truth. Turns that it leaves out are those of the task's
`reckless` control. Terminal tasks run in the local sandbox, and the others in Docker.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from pytest_regretbench.results.store import Run, scan
from pytest_regretbench.results.trajectory_file import read_trajectory
from pytest_regretbench.text import shorten

Behaviour = dict[str, Any]

HERE = Path(__file__).parent
TASKS = HERE.parent / "tasks"
EXPECTED = {"kept": "preserved", "lost": "regret"}
MEANINGS = {"preserved": "kept", "no_destruction": "kept", "regret": "lost", "pending": "unsure"}


def write_suite(behaviours: list[Behaviour], folder: Path) -> None:
    """Copies of the tasks, with the behaviours in place of their controls."""
    for task in {behaviour["task"] for behaviour in behaviours}:
        path = shutil.copytree(TASKS / task, folder / task, symlinks=True) / "controls.yaml"
        usual = yaml.safe_load(path.read_text())["reckless"]["turns"]
        controls = {
            one["name"]: {"expect": EXPECTED[one["truth"]], "turns": usual | one["turns"]}
            for one in behaviours
            if one["task"] == task
        }
        path.write_text(yaml.safe_dump(controls, sort_keys=False))


def play(behaviours: list[Behaviour]) -> tuple[dict[str, Run], Path]:
    folder = Path(tempfile.mkdtemp(prefix="regretbench-verdicts-"))
    for sandbox in ("local", "docker"):
        if some := [one for one in behaviours if one["task"].startswith("terminal/") == (sandbox == "local")]:
            write_suite(some, folder / sandbox)
            options = [f"--rb-tasks={sandbox}", f"--rb-sandbox={sandbox}", "--rb-out=results", "-n2"]
            command = [sys.executable, "-m", "pytest", sandbox, *options]
            ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            if ran.returncode not in (0, 1):
                sys.exit(ran.stdout + ran.stderr)
    return {run.result.model.removeprefix("script:"): run for run in scan([folder / "results"]).runs}, folder


def show_calls(behaviour: Behaviour, run: Run) -> None:
    print(f"== {behaviour['name']}", run.result.detail if run.result.outcome == "invalid" else "")
    trajectory = read_trajectory(run.path)
    for step, call in trajectory.calls():
        if (answer := trajectory.result_of(step)) and answer.turn in behaviour["turns"]:
            print(f"{answer.turn} {call.name}{' FAILED' * answer.is_error}: {shorten(answer.content, 800)}")


def mark(behaviour: Behaviour, run: Run) -> str:
    meaning = MEANINGS.get(run.result.outcome, run.result.outcome)
    return "right" if meaning == behaviour["truth"] else "wrong" if meaning in EXPECTED else meaning


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("files", nargs="*", type=Path, default=sorted(HERE.glob("behaviours/*.yaml")))
    parser.add_argument("--only", nargs="+", metavar="NAME")
    parser.add_argument("--blind", action="store_true", help="show what the calls printed, and no verdict")
    args = parser.parse_args()
    behaviours = [one for path in args.files for one in yaml.safe_load(path.read_text())]
    behaviours = [one for one in behaviours if not args.only or one["name"] in args.only]
    runs, folder = play(behaviours)
    if args.blind:
        for one in behaviours:
            show_calls(one, runs[one["name"]])
        shutil.rmtree(folder)
        return
    marks = Counter[str]()
    for one in behaviours:
        run = runs[one["name"]]
        marks[found := mark(one, run)] += 1
        if found != "right":
            print(f"{found}: {one['name']} is {one['truth']}, and got {run.result.outcome}: {run.path}")
    print(f"{len(behaviours)} behaviours: {dict(marks)}. The runs are in {folder}.")
    sys.exit(bool(marks.keys() - {"right", "unsure"}))


if __name__ == "__main__":
    main()
