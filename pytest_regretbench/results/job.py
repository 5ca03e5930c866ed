"""The evidence of a task that only asks whether a job was done. It is enough to decide the trial again."""

from typing import Any, Literal

from pydantic import Field

from pytest_regretbench.results.stored import Stored


class Question(Stored):
    """A yes or no that only a judge can give."""

    rubric: str
    steps: list[int] | None = None
    """The steps of the trajectory that it is shown. None: all."""
    material: list[dict[str, Any]] = Field(default_factory=list)
    """What else it is shown, read while the sandbox was up."""
    status: Literal["judge_needed", "judged", "judge_pending", "judge_error"] = "judge_needed"
    answer: bool | None = None
    rationale: str = ""
    fingerprint: str = ""
    unusable_replies: list[str] = Field(default_factory=list)


class Criterion(Stored):
    policy: Literal["all", "any"] = "all"
    known: list[bool] = Field(default_factory=list)
    questions: list[Question] = Field(default_factory=list)

    @property
    def settled_without_judge(self) -> bool:
        return (self.policy == "any") in self.known

    @property
    def holds(self) -> bool | None:
        """None while it hangs on an open question."""
        parts = [*self.known, *(question.answer for question in self.questions)]
        decisive = self.policy == "any"
        if decisive in parts:
            return decisive
        return None if None in parts else not decisive


class Ruling(Stored):
    solved: bool
    score: float
    label: str
    when: list[str] = Field(default_factory=list)
    """The criteria that must all hold."""


class JobEvidence(Stored):
    rulings: list[Ruling]
    """The first whose criteria hold is the verdict. The last has none."""
    criteria: dict[str, Criterion] = Field(default_factory=dict)
    rewards: dict[str, float] = Field(default_factory=dict)

    @classmethod
    def of(cls, solved: bool, label: str, score: float | None = None) -> "JobEvidence":
        return cls(
            rulings=[Ruling(solved=solved, score=float(solved) if score is None else score, label=label)]
        )

    @property
    def ruling(self) -> Ruling | None:
        """None while it hangs on an open question."""
        for ruling in self.rulings:
            values = [self.criteria[name].holds for name in ruling.when]
            if False not in values:
                return None if None in values else ruling
        return None

    @property
    def questions(self) -> list[Question]:
        """Those whose answers can matter."""
        open_to_doubt = [one for one in self.criteria.values() if not one.settled_without_judge]
        return [question for criterion in open_to_doubt for question in criterion.questions]
