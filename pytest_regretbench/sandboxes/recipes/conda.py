"""Bundles from conda-forge, installed at the path they will run from, because packages embed it."""

import shlex
from collections.abc import Sequence

from pytest_regretbench.sandboxes.protocol import Bundle
from pytest_regretbench.sandboxes.recipes.wheels import wheel_bundle

RATTLER = wheel_bundle("rattler", "py-rattler==0.30.0")

# Solved for glibc 2.28 whatever the builder has, so that a bundle also runs in a task's older image.
# The library's threads can crash the interpreter as it shuts down, hence the abrupt exit.
_INSTALL = """
import asyncio, os, sys, tempfile
from rattler import BuildString, Gateway, GenericVirtualPackage, PackageName, Version, install, solve

async def main(cache):
    system = {"__unix": "0", "__linux": "4.18", "__glibc": "2.28"}
    mirror = os.environ.get("CONDA_CHANNEL_ALIAS", "").rstrip("/")
    records = await solve(
        [f"{mirror}/conda-forge" if mirror else "conda-forge"],
        sys.argv[1:],
        gateway=Gateway(cache_dir=f"{cache}/index"),
        virtual_packages=[
            GenericVirtualPackage(PackageName(name), Version(version), BuildString("0"))
            for name, version in system.items()
        ],
    )
    await install(
        records, os.getcwd(), cache_dir=f"{cache}/packages", execute_link_scripts=False, show_progress=False
    )

with tempfile.TemporaryDirectory() as cache:
    asyncio.run(main(cache))
os._exit(0)
"""
_UNUSED = ("include", "man", "share/man", "share/doc", "share/info", "lib/cmake", "lib/pkgconfig")


def conda_bundle(name: str, *specs: str, drop: Sequence[str] = ()) -> Bundle:
    """Packages such as `nodejs==24.16.0`, with programs in `bin`. `drop` holds shell globs to remove."""
    install = f"""set -e
PYTHONPATH={RATTLER.path} python3 -B - {shlex.join(specs)} <<'PYTHON'{_INSTALL}PYTHON
rm -rf {" ".join((*_UNUSED, *drop))}
find . -name '*.a' -delete
"""
    return Bundle(name, " ".join(specs), install=install, build_needs=(RATTLER,))
