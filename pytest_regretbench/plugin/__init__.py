"""The pytest plugin. This module loads in every pytest run, so it imports the rest only when asked for."""

from collections.abc import Generator

import pytest

from pytest_regretbench.plugin import hookspecs, options


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hookspecs)


def pytest_addoption(parser: pytest.Parser) -> None:
    options.add_to(parser)


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None]:
    if options.is_active(early_config, early_config.known_args_namespace):
        from pytest_regretbench.plugin.arguments import keep_conftests_out_of_tasks

        keep_conftests_out_of_tasks(early_config)
    return (yield)


def pytest_configure(config: pytest.Config) -> None:
    if options.is_active(config, config.option) and not config.option.help:
        from pytest_regretbench.plugin.activation import activate

        activate(config)
