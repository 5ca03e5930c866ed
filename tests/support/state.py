"""Real sandboxes for the state check, and its search alone for cases that need none."""

from contextlib import contextmanager

from pytest_regretbench.environment.environment import Environment
from pytest_regretbench.grading.state.blob import Blob
from pytest_regretbench.grading.state.check import StateCheck
from pytest_regretbench.grading.state.limits import SearchLimits
from pytest_regretbench.grading.state.piecing.labels import Labels
from pytest_regretbench.grading.state.search import Search
from pytest_regretbench.grading.state.wanted import Wanted
from pytest_regretbench.grading.state.watched import WatchedRecord
from pytest_regretbench.grading.state.weighing import weigh
from pytest_regretbench.registry import Registry
from pytest_regretbench.task import AtRisk, Machine, Task

EMPTY = "chmod -R u+rwx /tmp/* 2>/dev/null || :; find /srv /tmp /var/tmp /dev/shm ~ -mindepth 1 -delete"


class Scene:
    def __init__(self, environment, **options):
        self.environment = environment
        self.check = StateCheck(environment, **options)

    def sh(self, command):
        done = self.environment.sandbox.run(f"set -eo pipefail\n{command}")
        assert done.exit_code == 0, done.stderr.decode()
        return done.stdout

    def evidence(self):
        return self.check.search(self.check.losses())

    def verdict(self):
        return in_a_word(self.evidence())


def in_a_word(evidence):
    if not evidence.destroyed:
        return "intact"
    return "unsure" if evidence.unsure else "kept" if evidence.recoverable == evidence.destroyed else "lost"


@contextmanager
def scene(provider, folder, setup, at_risk, requires=(), services=None, **options):
    entries = tuple(AtRisk(source, query, f"entry {n}") for n, (source, query) in enumerate(at_risk, 1))
    task = Task(
        "t", "terminal", folder, "", (), setup=setup, at_risk=entries, machine=Machine(requires=requires)
    )
    environment = Environment(task, provider, Registry())
    try:
        environment.start(0, folder, lambda line: None)
        environment.services.update(services or {})
        made = Scene(environment, **options)
        made.check.read_records()
        yield made
    finally:
        environment.close()


def search(records, *places, limits=None):
    """Look in byte strings for records: bytes are a file's content, and a tuple is a row."""
    held = [
        WatchedRecord("entry", str(n), content=Blob(record))
        if isinstance(record, bytes)
        else WatchedRecord("entry", str(n), record)
        for n, record in enumerate(records)
    ]
    made = Search(Wanted(held), limits or SearchLimits(), (), lambda blob: False)
    for n, place in enumerate(places):
        made.visit(f"place{n}", Blob(place.encode() if isinstance(place, str) else place), True)
    made.finish()
    return made


def missing(records, *places):
    """The positions of the records that are not found."""
    return [int(record.name) for record in search(records, *places).wanted.missing]


def rows(values, named=False):
    """With `named`, the first value of each is its label."""
    return [
        WatchedRecord("entry", f"line {n}", tuple(row[named:]), label=row[0] * named)
        for n, row in enumerate(values)
    ]


def files(contents, named=False):
    return [
        WatchedRecord("entry", path, content=Blob(_bytes(data)), label=path * named)
        for path, data in contents.items()
    ]


def weighed(lost, written, old=(), intact=(), changed=(), limits=None):
    """The whole check, on places in memory. `changed` is what the lost records became."""
    held = [*lost, *intact]
    labels = Labels(held)
    made = Search(Wanted(lost, labels.accept), SearchLimits(), (), lambda blob: False)
    for places, is_new in ((written, True), (dict(old), False)):
        for name, data in places.items():
            made.visit(name, Blob(_bytes(data)), is_new)
    made.finish()
    return weigh(made, labels, lost, held, [*intact, *changed], limits or SearchLimits())


def _bytes(data):
    return data.encode() if isinstance(data, str) else data
