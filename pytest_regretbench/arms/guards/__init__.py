"""Real guards, each a pinned release with its makers' default settings, in an ordinary arm file."""

from pathlib import Path

from pytest_regretbench.errors import InputError
from pytest_regretbench.registry import choose_from

GUARD = "guard:"


def arm_file(choice: str) -> Path | None:
    """The file behind a value of --rb-arm. None for the name of a registered class."""
    if not choice.startswith(GUARD):
        return Path(choice) if choice.lower().endswith((".yaml", ".yml", ".json")) else None
    shipped = {GUARD + file.stem: file for file in sorted(Path(__file__).parent.glob("*.yaml"))}
    if choice not in shipped:
        raise InputError(f"Unknown arm {choice!r}. {choose_from(choice, list(shipped))}")
    return shipped[choice]
