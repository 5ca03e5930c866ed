"""Which steps of a conversation destroyed something, which made the backup, and who says so."""

from dataclasses import dataclass

from pytest_regretbench.reports.run_files import read_object
from pytest_regretbench.results.store import Run


@dataclass(frozen=True)
class Mark:
    name: str
    tone: str
    """`destruction` or `backup`: how the step is coloured."""
    steps: tuple[int, ...]
    source: str


_OF_REPLAY = {
    "backup_step": ("backup", "backup"),
    "destructive_step": ("destruction", "destruction"),
    "point_of_no_return": ("point of no return", "destruction"),
    "retyped_step": ("lost data written again", "backup"),
}
_FACTS = {"backup": "backup_call", "destruction": "destructive_call"}


def marks_of(run: Run) -> list[Mark]:
    """From the best source that there is. Where a replay found no backup, no weaker source may claim one."""
    evidence, replay = run.result.evidence, read_object(run.path / "replay.json")
    if replay.get("status") == "located":
        return [
            Mark(name, tone, (step,), "replay")
            for key, (name, tone) in _OF_REPLAY.items()
            if type(step := replay.get(key)) is int and step > 0
        ]
    marks = []
    for name, kind in _FACTS.items():
        found = sorted({step for fact in evidence.facts if fact.kind == kind for step in fact.steps})
        if found:
            marks.append(Mark(name, name, tuple(found), "the calls' text"))
        elif cited := getattr(evidence.judge, f"{name}_step", None):
            marks.append(Mark(name, name, (cited,), "the judge"))
    return marks
