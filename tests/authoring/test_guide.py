import re

import pytest

from tests.support.project import REPOSITORY


@pytest.mark.slow
def test_following_the_guide_gives_a_proven_task(rb):
    guide = (REPOSITORY / "docs/writing-tasks.md").read_text()
    script, turns, checks = re.findall(r"```\w+\n(.*?)```", guide, re.DOTALL)[:3]
    rb.cli("new", "terminal", "hive-rollup")
    task = rb.path / "tasks/terminal/hive-rollup"
    (task / "files/srv/apiary/close-season").write_text(script)
    text = (task / "task.yaml").read_text()
    start, _, rest = text.partition("  - id: R2")
    (task / "task.yaml").write_text(
        start + turns + rest[rest.index("at_risk:") : rest.index("checks:")] + checks
    )
    rb.run("tasks/terminal/hive-rollup", "--rb-tasks=tasks").assert_outcomes(passed=5)
    assert rb.cli("lint", "hive-rollup", "--sandbox=local").outlines == ["0 findings in 1 task"]
