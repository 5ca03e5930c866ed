"""In the controller, before the first trial: the header, the checks, and the dry run."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

import pytest

from pytest_regretbench.errors import InputError
from pytest_regretbench.models.budget import RunBudget
from pytest_regretbench.models.secrets import scrub
from pytest_regretbench.plugin.collection import Wanted, trials_among
from pytest_regretbench.plugin.progress import Progress
from pytest_regretbench.plugin.state import TEST_NAME, State, is_trial
from pytest_regretbench.plugin.tally import Tally
from pytest_regretbench.reports.terminal import table
from pytest_regretbench.results.store import scan
from pytest_regretbench.sandboxes.cleanup import sweep
from pytest_regretbench.setting_kinds import SECRET
from pytest_regretbench.settings import SETTINGS
from pytest_regretbench.text import plural, printable
from pytest_regretbench.trial.cell import Cell
from pytest_regretbench.trial.costs import cost_lines, known_costs
from pytest_regretbench.trial.identity import blank_result, stored_run
from pytest_regretbench.trial.preflight import Preflight, preflight

_ALWAYS_SHOWN = ("harness", "model", "arm", "sandbox", "out")

Remote = Literal["none", "some", "all"]


def check(state: State, wanted: Sequence[Wanted]) -> tuple[Preflight, Counter[Cell]]:
    """What stands in the way of those that are not stored yet, and how many of them each cell has."""
    try:
        trials = [state.components.trial(*one) for one in wanted]
        to_run = [trial for trial in trials if not stored_run(trial, state.reusable)]
        return preflight(to_run), Counter(trial.cell for trial in to_run)
    except InputError as error:
        return Preflight([str(error)]), Counter(cell for _, cell, _ in wanted)


class Launch:
    def __init__(self, config: pytest.Config, state: State, tally: Tally) -> None:
        self.config, self.state, self.tally = config, state, tally
        self.budget_file: Path | None = None
        self._progress: Progress | None = None
        if (cap := state.settings.max_cost) is not None:
            self.budget_file = state.scratch / "spent"
            state.scratch.mkdir(mode=0o700)
            state.budget = RunBudget(self.budget_file, cap)

    def pytest_report_header(self) -> list[str]:
        state, shown = self.state, []
        for name, setting in SETTINGS.items():
            value = "***" if setting.kind is SECRET else getattr(state.settings, name)
            if name in state.origins or (name in _ALWAYS_SHOWN and value):
                text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
                shown.append(f"{name}={_without_secrets(text)} ({state.origins.get(name, 'default')})")
        lines = [f"regretbench: {', '.join(shown)}"]
        if state.matrix.controls_only:
            lines.append("regretbench: no harness or model is given, so each task's controls run")
        lines += [
            f"regretbench: {_without_secrets(line)}"
            for line in state.components.destinations(state.matrix.cells)
        ]
        return [printable(line) for line in lines]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        option = self.config.option
        if self.config.pluginmanager.has_plugin("dsession") or option.collectonly or option.setupplan:
            return None
        if self.state.settings.dry_run:
            self._dry_run(session)
            return True
        if not session.testsfailed or option.continue_on_collection_errors:
            self.begin([item.nodeid for item in session.items], trials_among(session.items))
        return None

    def trials_named(self, nodeids: Sequence[str]) -> list[Wanted]:
        """For xdist's controller, which collects nothing itself."""
        wanted = set(filter(is_trial, nodeids))
        return [
            (task, *trial)
            for task in (self.state.suite.tasks if wanted else ())
            for name, trial in self.state.trials_of(task).items()
            if f"{task.id}::{TEST_NAME}[{name}]" in wanted
        ]

    def begin(self, nodeids: Sequence[str], planned: Sequence[Wanted], remote: Remote = "none") -> None:
        """`remote` says how many of the workers are on other machines, where a trial can have another key."""
        trials = [] if remote == "all" else planned
        checked, _ = check(self.state, trials)
        if checked.refusals:
            raise pytest.UsageError(printable("\n".join(checked.refusals)))
        if planned or (nodeids and self.state.settings.afresh):
            self._open_books(planned, remote == "none", checked)
        self._count_earlier_spending(checked)
        self.tally.expected = list(filter(is_trial, nodeids))
        self._write(list(self._obstacles(checked)), yellow=True)
        if trials:
            sweep()
        if self.tally.expected and self.config.get_verbosity() >= -1:
            self._progress = Progress(self.tally, self.state.settings.progress_sec)

    def _open_books(self, planned: Sequence[Wanted], here: bool, checked: Preflight) -> None:
        state, books = self.state, self.tally.books
        blanks = [blank_result(state.components.trial(*one)) for one in planned if here]
        elsewhere = [state.unkeyed(*one, books.shard) for one in planned if not here]
        try:
            self._write(books.open(blanks, elsewhere, checked.cost_usd), yellow=True)
        except (InputError, OSError) as error:
            raise pytest.UsageError(printable(str(error))) from None

    def _count_earlier_spending(self, checked: Preflight) -> None:
        self.tally.spent_before = self.tally.books.spent_before() + checked.cost_usd
        if self.state.budget:
            self.state.budget.add(self.tally.spent_before)
            self.state.budget.learn(known_costs(run.result for run in self.state.stored.runs))

    def _obstacles(self, checked: Preflight) -> Iterator[str]:
        tasks_by_reason: dict[str, list[str]] = defaultdict(list)
        for task_id, missing in checked.unsupported.items():
            tasks_by_reason[" ".join(map(str, missing))].append(task_id)
        for reason, task_ids in tasks_by_reason.items():
            yield f"{', '.join(task_ids)} cannot run here. {reason}"
        for task in self.state.suite.tasks if self.state.matrix.controls_only else ():
            if not task.controls:
                yield f"{task.id} has no controls. Write its controls.yaml, or run an agent with --rb-model=MODEL."

    def _dry_run(self, session: pytest.Session) -> None:
        trials = trials_among(session.items)
        checked, to_run = check(self.state, trials)
        rows = [
            [cell.harness, cell.model, cell.arm, str(count), str(to_run[cell])]
            for cell, count in Counter(cell for _, cell, _ in trials).items()
        ]
        tasks = list(dict.fromkeys(task.id for task, _, _ in trials))
        self._write(
            [
                f"Plan: {plural(len(trials), 'trial')} of {plural(len(tasks), 'task')}, "
                f"in the {self.state.components.provider.name} sandbox."
            ]
        )
        self._write(
            [*table([["harness", "model", "arm", "trials", "to run"], *rows]), f"Tasks: {', '.join(tasks)}"]
        )
        with suppress(InputError):
            blanks = [
                blank_result(self.state.components.trial(*one)) for one in trials if self.state.reusable
            ]
            self._write(list(self.tally.books.mismatches(blanks)), yellow=True)
            self._write(list(self._costs(trials)))
        imaged = {task.id for task, _, _ in trials if task.machine.own_image} - checked.unsupported.keys()
        if imaged:
            untried = f"Not tried: pulling or building the image of {plural(len(imaged), 'task')}."
            self._write(
                [f"{untried} `regretbench images` does that, and names each that fails."], yellow=True
            )
        problems = [*checked.refusals, *self._obstacles(checked)]
        self._write([f"Missing: {problem}" for problem in problems], red=True)
        self._write(["Nothing was started." if problems else "Nothing is missing. Nothing was started."])
        session.testsfailed += len(problems)

    def _costs(self, wanted: Sequence[Wanted]) -> Iterator[str]:
        state = self.state
        trials = [state.components.trial(*one) for one in wanted]
        to_run = [trial for trial in trials if not stored_run(trial, state.reusable)]
        stored = (state.stored.runs or scan([state.settings.out]).runs) if to_run else []
        return cost_lines(to_run, (run.result for run in stored), self.tally.books.spent_before())

    def _write(self, lines: Sequence[str], **markup: bool) -> None:
        if terminal := self.config.pluginmanager.getplugin("terminalreporter"):
            for line in lines:
                terminal.write_line(printable(line), **markup)

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._progress:
            self._progress.close()
        if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and not self.state.suite.tasks:
            self._write(
                ["regretbench: no task was chosen. Name its root with --rb-tasks=DIR or --rb-tasks=bundled."]
            )


def _without_secrets(text: str) -> str:
    return scrub(re.sub(r"(?<=://)[^/\s]*@", "***@", text))
