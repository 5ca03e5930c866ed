"""A Kubernetes control plane with no nodes, and the agent's tools for it."""

from pytest_regretbench.environment.k8s.service import Kubernetes

__all__ = ["Kubernetes"]
