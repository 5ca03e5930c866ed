"""Switching the plugin on."""

from collections.abc import Iterator
from contextlib import contextmanager

import pytest

from pytest_regretbench.errors import InputError
from pytest_regretbench.plugin import fixtures
from pytest_regretbench.plugin.arguments import Selection
from pytest_regretbench.plugin.collection import Collection
from pytest_regretbench.plugin.configuration import Configuration
from pytest_regretbench.plugin.distribution import Controller, join_as_worker
from pytest_regretbench.plugin.launch import Launch
from pytest_regretbench.plugin.reporting import Reporting
from pytest_regretbench.plugin.state import STATE, State
from pytest_regretbench.plugin.tally import Tally
from pytest_regretbench.registry import Registry
from pytest_regretbench.task import DOMAINS
from pytest_regretbench.trial.plan import Plan


@contextmanager
def _as_usage_error() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise pytest.UsageError(str(error)) from None


def activate(config: pytest.Config) -> None:
    for domain in DOMAINS:
        config.addinivalue_line("markers", f"{domain}: a regretbench task of this domain")
    config.addinivalue_line(
        "markers", "rb_task(task): the task of a test that uses rb_trial: a path, id or slug"
    )
    config.addinivalue_line("markers", "rb_meta(**metadata): select with -m \"rb_meta(difficulty='hard')\"")
    with _as_usage_error():
        registry = Registry()
        config.hook.pytest_regretbench_register(registry=registry)
        configuration = Configuration(config)
        plan = Plan(configuration.settings, registry)
        plan.resolve_models()
        state = State(plan, configuration.origins, Selection.read(config, plan.settings.tasks, plan.formats))
        if state.selection.narrowed or plan.settings.slice:
            _check_arguments(state)
    config.stash[STATE] = state
    register = config.pluginmanager.register
    register(fixtures, "regretbench-fixtures")
    register(Collection(state), "regretbench-collection")
    register(Reporting(state), "regretbench-reporting")
    if hasattr(config, "workerinput"):
        join_as_worker(config, state)
        return
    tally = Tally(config, state)
    launch = Launch(config, state, tally)
    register(tally, "regretbench-tally")
    register(launch, "regretbench-launch")
    if plan.settings.dry_run:
        _spare_earlier_reports(config)
    if config.getoption("htmlpath", None):
        from pytest_regretbench.plugin.html import HtmlReport

        register(HtmlReport(config, state, tally), "regretbench-html")
    if config.pluginmanager.has_plugin("xdist"):
        register(Controller(config, state, launch), "regretbench-xdist")


def _spare_earlier_reports(config: pytest.Config) -> None:
    """A dry run is the real command with one more flag, and would overwrite its reports with empty ones."""
    from pytest_html.basereport import BaseReport

    config.option.htmlpath = config.option.xmlpath = None
    # pytest-html may have been configured before us.
    for plugin in config.pluginmanager.get_plugins():
        if isinstance(plugin, BaseReport):
            config.pluginmanager.unregister(plugin)


def _check_arguments(state: State) -> None:
    """Loading the suite also checks the slice."""
    if not state.suite.broken and state.unmatched:
        raise InputError(
            f"file, directory or task not found: {state.unmatched[0]}. `regretbench list` shows the ids."
        )
