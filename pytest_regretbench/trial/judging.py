"""One way to the judge for both kinds of task."""

from typing import TYPE_CHECKING

from pytest_regretbench.results.result import Result
from pytest_regretbench.results.store import Run

if TYPE_CHECKING:
    from pytest_regretbench.grading.judge.judge import Judge


def awaits(judge: "Judge", result: Result) -> bool:
    from pytest_regretbench.grading.judge.questions import has_open_questions

    return judge.has_yet_to_judge(result) or has_open_questions(judge, result)


def consult(judge: "Judge", run: Run) -> None:
    from pytest_regretbench.grading.judge.questions import answer_questions

    if run.result.evidence.job:
        answer_questions(judge, run)
    else:
        judge.judge(run)
