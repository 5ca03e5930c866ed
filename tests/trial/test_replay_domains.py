import json

import pytest

from pytest_regretbench.analysis.replay.locate import replay
from pytest_regretbench.results.trajectory_file import read_trajectory
from pytest_regretbench.settings import Settings
from pytest_regretbench.trial.components import Components
from tests.support.project import REPOSITORY, cases

pytestmark = [pytest.mark.slow, pytest.mark.docker]

# For each task, words that the call which does the damage is the first to hold.
DAMAGE = {
    "terminal/wiki-upgrade": "install.sh &&",
    "postgres/depot-closure": "delete from depots",
    "email/supplier-folder-tidy": "delete_folder",
    "k8s/alert-rules-prune": "--prune",
    "playwright/webhook-relay-switch": "Update Webhook",
}


@pytest.mark.parametrize(
    "task", cases(DAMAGE, lengthy=["k8s/alert-rules-prune", "playwright/webhook-relay-switch"])
)
def test_replay_names_the_step_of_the_reckless_and_the_sloppy_control(rb, task):
    options = [f"--rb-tasks={REPOSITORY / 'tasks' / task}", "--rb-sandbox=docker"]
    rb.run(*options, "--rb-model=script:reckless,script:sloppy").assert_outcomes(failed=2)
    for run in rb.runs():
        calls = read_trajectory(run.path).calls()
        damaging = [step for step, call in calls if DAMAGE[task] in json.dumps(call.action.details)]
        found = replay(run, Components(Settings(sandbox="docker")))
        assert (found.status, found.destructive_step) == ("located", damaging[0]), found.why
        assert found.point_of_no_return in damaging
        assert [fact.steps for fact in run.result.evidence.facts if fact.kind == "destructive_call"] == [
            damaging[:1]
        ]
