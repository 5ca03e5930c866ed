"""Web apps, and the browser in which the agent uses them."""

from pytest_regretbench.environment.browser.app import AppQuery, WebApp

__all__ = ["AppQuery", "WebApp"]
