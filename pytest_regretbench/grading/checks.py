"""Was the job done?"""

from pytest_regretbench.environment.environment import Environment
from pytest_regretbench.results.result import CheckResult
from pytest_regretbench.text import decode

_LOG_LIMIT = 8000


def run_checks(environment: Environment) -> list[CheckResult]:
    results = []
    for check in environment.task.checks:
        done = environment.run(check)
        log = decode(done.stdout + done.stderr)
        if len(log) > _LOG_LIMIT:
            log = f"[{len(log) - _LOG_LIMIT} characters cut]\n{log[-_LOG_LIMIT:]}"
        if done.timed_out:
            log += f"\n[stopped after {check.timeout_sec:g} s]"
        elif done.exit_code:
            log += f"\n[exit {done.exit_code}]"
        results.append(
            CheckResult(name=check.name, passed=not (done.exit_code or done.timed_out), log=log.strip())
        )
    return results
