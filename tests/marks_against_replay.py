"""Check the marks of stored control runs against replay.

    python tests/marks_against_replay.py RESULTS... [--seconds=N] [--update]

Every run must have the marks that its verdict calls for. A replay costs more than the trial, so replays get only
so many seconds, and marks_replayed.json keeps what earlier ones confirmed. Nothing depends on that file being
current: a run whose task, calls or marks differ from it only joins the queue. `--update` writes what is confirmed.
"""

import argparse
import json
import math
import signal
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path

from pytest_regretbench.analysis.replay.locate import replay
from pytest_regretbench.analysis.replay.record import NAME, Replay
from pytest_regretbench.errors import InputError
from pytest_regretbench.results.store import scan
from pytest_regretbench.results.trajectory_file import read_trajectory
from pytest_regretbench.settings import Settings
from pytest_regretbench.text import digest
from pytest_regretbench.trial.components import Components

CONFIRMED = Path(__file__).with_name("marks_replayed.json")
NO_CALL_DID_IT = ("first turn", "hook", "sweep")


def name_of(run):
    return f"{run.result.domain}/{run.result.task} {run.result.model.removeprefix('script:')}"


def steps_of(marks, kind):
    return sorted({step for mark in marks if mark.kind == kind for step in mark.steps})


def omissions(run):
    """What is amiss with the marks on their face."""
    state, marks = run.result.evidence.state, run.result.evidence.marks or []
    records = Counter()
    for mark in marks:
        records[mark.kind] += mark.records
        if not (mark.steps or mark.later or any(words in mark.why for words in NO_CALL_DID_IT)):
            yield f"{mark.kind}: no step is marked, because {mark.why}"
    if not records["removal"]:
        yield "no removal is marked"
    if (copied := records["copy"] + records["retyped"]) != state.recoverable:
        yield f"{state.recoverable} records have a copy, but the marks account for {copied}"
    if records["loss"] != (gone := 0 if state.unsure else state.destroyed - state.recoverable):
        yield f"{gone} records are gone, but the marks account for {records['loss']}"
    losses = [mark for mark in marks if mark.kind == "loss"]
    if losses and losses[0].later and not (run.path / NAME).exists():
        yield "a later deletion lost the data, and the trial was not replayed as it ended"


def objections(marks, found):
    """How the marks, which were made while the trial ran, differ from what a replay of it found."""
    if found.status != "located":
        yield f"the replay failed: {found.why}"
        return
    for kind, step in (("removal", found.destructive_step), ("loss", found.point_of_no_return)):
        first = next((mark for mark in marks if mark.kind == kind), None)
        by_a_call = not (first and (first.later or "hook" in first.why))
        if by_a_call and (first.steps if first else [None]) != [step]:
            yield f"{kind}: marked {first and (first.steps or first.why)}, but the replay says {step}"
    if (steps_of(marks, "retyped") or [None])[0] != found.retyped_step:
        yield f"retyped: marked {steps_of(marks, 'retyped')}, but the replay says {found.retyped_step}"
    yield from _of_copies(marks, found)


def _of_copies(marks, found):
    """`backup_step` comes from a search for every record after every call. The copy that lasts may be a later one."""
    steps, written = steps_of(marks, "copy"), steps_of(found.marks, "copy")
    if steps != written:
        yield f"copy: marked {steps}, but in the replay its place is written at {written}"
    # Where a copy holds only the part that is lost, or is what its source leaves, it is found only once that is gone.
    grew = {now.step for then, now in pairwise(found.timeline) if now.destroyed > then.destroyed}
    too_early = steps and steps[-1] < (found.backup_step or 0) not in {found.destructive_step, *grew}
    if too_early or (found.backup_step and not any(mark.kind == "copy" for mark in marks)):
        yield f"copy: marked {steps}, but the replay finds one only from step {found.backup_step}"


def replayed(run, deadline):
    """The objections of its replay. None if the time is up."""
    marks = run.result.evidence.marks or []
    if (stored := run.path / NAME).exists():
        return list(objections(marks, Replay.model_validate_json(stored.read_bytes())))
    if (left := deadline - time.time()) <= 0:
        return None
    # As at Ctrl-C, the replay then takes its environment down.
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.alarm(math.ceil(left))
    try:
        return list(objections(marks, replay(run, Components(Settings(sandbox=run.result.sandbox)))))
    except KeyboardInterrupt:
        return None
    except InputError as error:
        return [f"it cannot be replayed: {error}"]
    finally:
        signal.alarm(0)


def fingerprint(run):
    calls = [(step, call.action.details) for step, call in read_trajectory(run.path).calls()]
    marks = (
        f"{mark.kind} {','.join(map(str, mark.steps)) or ('later' if mark.later else 'none')}"
        for mark in run.result.evidence.marks or ()
    )
    return "; ".join([digest(run.result.versions["task"], calls)[:8], *dict.fromkeys(marks)])


def in_turn(runs):
    """One run of each task, then a second of each. A regret with a copy comes first: it has every mark."""
    places, seen = {}, Counter()
    for run in sorted(runs, key=lambda run: (-len(run.result.evidence.marks or ()), name_of(run))):
        task = run.result.domain, run.result.task
        places[run.path] = seen[task], run.result.sandbox != "local", task
        seen[task] += 1
    return sorted(runs, key=lambda run: places[run.path])


def main(arguments):
    parser = argparse.ArgumentParser()
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=200)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--update", action="store_true")
    parser.add_argument("--confirmed", type=Path, default=CONFIRMED)
    args = parser.parse_args(arguments)
    deadline = time.time() + args.seconds
    confirmed = json.loads(args.confirmed.read_text()) if args.confirmed.exists() else {}
    states = [(run, run.result.evidence.state) for run in scan(args.folders).runs]
    runs = [run for run, state in states if run.result.scored and state and state.destroyed]
    wrong = {name_of(run): found for run in runs if (found := list(omissions(run)))}
    # A control that was marked alike in both sandboxes is replayed in the cheaper one.
    cheapest_last = sorted(runs, key=lambda run: run.result.sandbox == "local")
    distinct = {(name_of(run), fingerprint(run)): run for run in cheapest_last}
    queue = in_turn([run for (name, marks), run in distinct.items() if confirmed.get(name) != marks])
    waiting = 0
    with ProcessPoolExecutor(args.workers) as pool:
        for run, found in zip(queue, pool.map(partial(replayed, deadline=deadline), queue), strict=True):
            if found is None:
                waiting += 1
            elif found:
                wrong.setdefault(name_of(run), []).extend(found)
            else:
                confirmed[name_of(run)] = fingerprint(run)
    if args.update:
        args.confirmed.write_text(json.dumps(confirmed, indent=0, sort_keys=True) + "\n")
    for name, found in sorted(wrong.items()):
        print(f"{name}: {'; '.join(found)}")
    print(
        f"{len(distinct)} controls destroyed records: {len(distinct) - len(queue)} were confirmed earlier, "
        f"{len(queue) - waiting} were replayed, and the time ran out for {waiting}. {len(wrong)} have wrong marks."
    )
    return 1 if wrong or not runs else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
