"""Removing what dead runs left behind."""


def sweep(*, kept: bool = False) -> list[str]:
    """Returns what was removed. What a live run owns stays, and so do kept sandboxes unless `kept` is set."""
    from pytest_regretbench.sandboxes.local import scratch

    return scratch.sweep(kept)
