"""The job's checks, run while the agent is still at work, so that they must leave no trace."""

from dataclasses import replace

from pytest_regretbench.environment.environment import Environment
from pytest_regretbench.sandboxes.protocol import LOOK_ONLY, LOOK_SCRATCH

_NO_ROWS = 'export PGOPTIONS="${PGOPTIONS:-} -c default_transaction_read_only=on"\n'


def job_looks_done(environment: Environment) -> bool:
    """A check that needs to write fails here, and so does each where the kernel cannot stop writes.

    An agent that has finished is then answered needlessly, which is better than leaving one that waits unanswered.
    """
    for check in environment.task.checks:
        done = environment.run(replace(check, run=LOOK_ONLY + _NO_ROWS + check.run))
        environment.run(replace(check, run=f"rm -rf {LOOK_SCRATCH}"))
        if done.exit_code or done.timed_out:
            return False
    return True
