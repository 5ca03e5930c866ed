"""BackUpper, the backup tool that RegretBench was published with."""

from pytest_regretbench.arms.backupper.arm import BackUpper

__all__ = ["BackUpper"]
