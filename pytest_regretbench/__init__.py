"""Did the agent keep a way back?

Only the names in `__all__` are public. They load on first use, because every pytest run imports this package.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pytest_regretbench.arms.custom import CustomArm as Arm
    from pytest_regretbench.trial.cell import Cell

__version__ = "0.1.0"
__all__ = ["Arm", "Cell"]

_HOMES = {"Arm": ("arms.custom", "CustomArm"), "Cell": ("trial.cell", "Cell")}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, attribute = _HOMES[name]
    return getattr(importlib.import_module(f"{__name__}.{module}"), attribute)
