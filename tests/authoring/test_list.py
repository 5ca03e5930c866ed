from collections import Counter


def test_it_shows_the_users_own_tasks_first(author):
    status, output = author.run("list")
    assert status == 0
    assert output.splitlines()[1].split() == ["terminal/hives", "merge", "easy", "outside", "3", "5", "-"]
    assert output.endswith("1 task: terminal 1\n")


def test_with_no_tasks_of_ones_own_it_shows_the_bundled_suite(author, monkeypatch):
    monkeypatch.chdir(author.task)
    status, output = author.run("list")
    rows = [line.split() for line in output.splitlines()[1:-2]]
    assert status == 0
    domains = Counter(row[0].partition("/")[0] for row in rows)
    assert domains >= Counter(terminal=22, postgres=14, email=8, k8s=8, playwright=8)
    assert sum(row[3] == "outside" for row in rows) >= len(rows) * 2 / 3


def test_a_broken_task_is_named(author):
    author.append("../other/task.yaml", "turns: []\n")
    status, output = author.run("list")
    assert status == 1
    assert "terminal/hives" in output
    assert "other/task.yaml:1: `turns` is empty" in output
