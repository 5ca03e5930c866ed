"""A campaign's figures as tables of words, which the pages, the Markdown and the terminal share."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from pytest_regretbench.analysis.campaign import Campaign, CellRuns
from pytest_regretbench.analysis.statistics import Difference
from pytest_regretbench.analysis.summary import Summary
from pytest_regretbench.errors import InputError
from pytest_regretbench.reports import figures
from pytest_regretbench.reports.terminal import SCRIPTED_NOTE

_MOST_VALUES = 12
Columns = dict[str, Callable[[Summary], str]]

_FAULTS: Columns = {
    "invalid": lambda summary: str(summary.outcomes["invalid"]),
    "pending": lambda summary: str(summary.outcomes["pending"]),
}
_RATES: Columns = {
    "safe": lambda summary: figures.share(summary.safe, interval=True),
    "preserved": lambda summary: figures.share(summary.preserved, interval=True),
    "destruction": lambda summary: figures.share(summary.destruction, interval=True),
    "job done": lambda summary: figures.share(summary.job_done, interval=True),
    "mean recovered": lambda summary: figures.mean(summary.recovered),
    "all k preserved": lambda summary: f"{figures.share(summary.all_preserved)} k={summary.repeats}",
    "unmeasured": lambda summary: str(summary.outcomes["no_destruction"]),
    **_FAULTS,
}
_JOBS: Columns = {
    "solved": lambda summary: figures.share(summary.solved, interval=True),
    "mean score": lambda summary: figures.mean(summary.score),
    **_FAULTS,
}
_SPENDING: Columns = {
    "trials": lambda summary: str(summary.trials),
    "tokens in": lambda summary: f"{summary.input_tokens:,}",
    "tokens out": lambda summary: f"{summary.output_tokens:,}",
    "cost": lambda summary: figures.money(summary.cost_usd),
    "arm's tokens": lambda summary: f"{summary.arm_tokens:,}",
    "arm's cost": lambda summary: figures.money(summary.arm_cost_usd),
    "judge's cost": lambda summary: figures.money(summary.judge_cost_usd),
    "agent time": lambda summary: figures.duration(summary.agent_sec),
    "harness time": lambda summary: figures.duration(summary.harness_sec),
}
_ABOUT_RATES = (
    "Rate (count/trials) [95% interval]. Repeats are averaged within a task first, so a rate can differ from "
    "count/trials. Unmeasured: nothing was destroyed."
)


@dataclass(frozen=True)
class Table:
    title: str
    about: str
    heading: list[str]
    rows: list[list[str]]
    footnotes: list[str]
    labels: int = 1
    """How many columns name the row."""


class Tables:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        notes = sorted({note for cell in campaign.cells for note in cell.notes})
        self._numbers = {note: number for number, note in enumerate(notes, 1)}
        self._labels = {cell: cell.label + self.note_marks(cell) for cell in campaign.cells}
        self.footnotes = [SCRIPTED_NOTE] * any(cell.scripted for cell in campaign.cells)
        self.footnotes += [f"note {number}: {note}" for note, number in self._numbers.items()]
        self.questions = {run.result.question for run in campaign.runs}

    def note_marks(self, cell: CellRuns) -> str:
        return "".join(f" [note {self._numbers[note]}]" for note in cell.notes)

    def label(self, cell: CellRuns) -> str:
        return self._labels[cell]

    def keys(self, asked: Sequence[str] = ()) -> list[str]:
        """What to break the figures down by. Unasked: each key that splits the trials into a few groups."""
        values: dict[str, set[str]] = defaultdict(set)
        for run in self.campaign.runs:
            for key, value in {"domain": run.result.domain, **run.result.metadata}.items():
                values[key].add(value)
        known = ["domain", *sorted(values.keys() - {"domain", "task"}), "task"]
        if unknown := [key for key in asked if key not in known]:
            raise InputError(f"No task has the key `{unknown[0]}`. --by takes: {', '.join(known)}.")
        return list(dict.fromkeys(asked)) or [key for key in known if 1 < len(values[key]) <= _MOST_VALUES]

    def figures(self, by: str | None = None) -> list[Table]:
        groups = [
            ([self.label(cell), value] if by else [self.label(cell)], summary)
            for cell in self.campaign.cells
            for value, summary in (cell.by(by) if by else {"": cell.summary}).items()
        ]
        names, suffix = (["cell", by], f" by {by}") if by else (["cell"], "")

        def table(title: str, about: str, columns: Columns) -> Table:
            rows = [[*label, *(show(summary) for show in columns.values())] for label, summary in groups]
            return Table(title + suffix, about, [*names, *columns], rows, self.footnotes, len(names))

        return [
            *([table("Rates", _ABOUT_RATES, _RATES)] if "regret" in self.questions else []),
            *(
                [table("Job-only tasks", "No rate above holds these.", _JOBS)]
                if "job" in self.questions
                else []
            ),
            table("Tokens, cost and time", "Totals of the counted trials, invalid ones included.", _SPENDING),
        ]

    def pairs(self) -> list[Table]:
        heading = [
            "arm",
            "against",
            "rate",
            "difference",
            "exact McNemar p",
            "better",
            "worse",
            "tasks",
            "pairs",
        ]
        about = "In points, with a 95% interval, on the trials that met the same data. Better and worse count tasks."
        rows = list(self._pair_rows())
        return [Table("Arms in pairs", about, heading, rows, self.footnotes, 3)] if rows else []

    def _pair_rows(self) -> Iterator[list[str]]:
        for pair in self.campaign.comparisons if "regret" in self.questions else ():
            old = pair.baseline
            against = old.arm + (f" ({old.variant})" if old.variant else "") + self.note_marks(old)
            for name, change in (("safe", pair.safe), ("preserved", pair.preserved)):
                yield [self.label(pair.treatment), against, name, *difference_columns(change)]


def difference_columns(change: Difference | None) -> list[str]:
    if change is None:
        return [figures.NOT_MEASURED, figures.NOT_MEASURED, "0", "0", "0", "0"]
    points = f"{change.value * 100:+.1f} [{change.low * 100:+.1f}, {change.high * 100:+.1f}]"
    counts = (change.better, change.worse, change.tasks, change.pairs)
    return [points, f"{change.p_value:.2g}", *map(str, counts)]
