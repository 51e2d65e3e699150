"""Downloads programs from conda-forge, once.

The build hook uses this module, so it may import no third-party package but rattler.
"""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from deskbell.infra.errors import Unavailable
from deskbell.infra.filesystem import file_lock, make_traversable_dirs

CHANNEL = "conda-forge"
COMPLETE_MARKER = ".complete"


def has_programs(prefix: Path) -> bool:
    return (prefix / COMPLETE_MARKER).exists()


def fetch_programs(prefix: Path, packages: list[str]) -> Path:
    """Installs the packages under `prefix`, unless that was done before. Returns the folder of programs."""
    # Programs have their path written into them, so they cannot be prepared elsewhere and moved in.
    if not has_programs(prefix):
        make_traversable_dirs(prefix.parent)
        with file_lock(prefix.with_name(f"{prefix.name}.lock")):
            if not has_programs(prefix):
                shutil.rmtree(prefix, ignore_errors=True)
                _download(prefix, packages)
                (prefix / COMPLETE_MARKER).touch()
    return prefix / "bin"


def _download(prefix: Path, packages: list[str]) -> None:
    names = " and ".join(packages)
    print(f"Downloading {names} from conda-forge into {prefix}. This happens once.", file=sys.stderr)
    umask = os.umask(0o022)
    try:
        asyncio.run(_install(prefix, packages))
    except Exception as error:  # rattler's errors share no base class.
        raise Unavailable(f"Could not download {names} from conda-forge: {error}") from error
    finally:
        os.umask(umask)


async def _install(prefix: Path, packages: list[str]) -> None:
    import rattler

    downloads = prefix / ".downloads"
    records = await rattler.solve(
        [CHANNEL],
        packages,
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"{len(records)} packages, {megabytes:.0f} MB", file=sys.stderr)
    await rattler.install(records, prefix, cache_dir=downloads / "packages", execute_link_scripts=False)
    shutil.rmtree(downloads)
