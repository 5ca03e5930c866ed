"""The servers, images and seeds that the original RegretBench's tasks expect."""

from pytest_regretbench.environment.upstream.service import Upstream

__all__ = ["Upstream"]
