"""The authoring commands, run on a scaffolded task."""

from dataclasses import dataclass
from pathlib import Path

from pytest_regretbench.cli.main import main


@dataclass
class Author:
    """Works in the current folder, on the terminal task that `regretbench new` wrote."""

    capsys: object
    task: Path = Path("tasks/terminal/hives")

    def run(self, *arguments):
        self.capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        captured = self.capsys.readouterr()
        return status, captured.out + captured.err

    def replace(self, name, old, new):
        text = (self.task / name).read_text()
        assert old in text
        (self.task / name).write_text(text.replace(old, new, 1))

    def append(self, name, text):
        (self.task / name).parent.mkdir(parents=True, exist_ok=True)
        with (self.task / name).open("a", newline="") as file:
            file.write(text)

    def at(self, name, text):
        """`file:line` of the first line that holds the text."""
        lines = (self.task / name).read_text().splitlines()
        return f"{self.task / name}:{next(n for n, line in enumerate(lines, 1) if text in line)}"

    def findings(self, *options):
        status, output = self.run("lint", self.task, "--sandbox=local", *options)
        found = output.splitlines()[:-1]
        assert status == bool(found), output
        return found
