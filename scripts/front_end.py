"""Builds the widget and the dashboard's scripts when their sources have changed, or checks those sources.

The build hook runs this too, where the package's dependencies are not installed.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from deskbell.infra.conda import fetch_programs
from deskbell.infra.errors import AppError

TOP = Path(__file__).resolve().parent.parent
WIDGET = TOP / "widget"
MODULES = WIDGET / "node_modules"
BUILT = TOP / "backend/deskbell/built"
OLDEST_NODE = 20


def build() -> None:
    with stamp(BUILT, sources()) as stale:
        if stale:
            npm_run("build")


def npm_run(script: str) -> None:
    with stamp(MODULES, [WIDGET / "package.json", WIDGET / "package-lock.json"]) as stale:
        if stale:
            npm("ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund")
    npm("run", script)


def sources() -> Iterator[Path]:
    for folder, subfolders, names in os.walk(WIDGET):
        subfolders[:] = [name for name in subfolders if name != MODULES.name]
        yield from (Path(folder, name) for name in names if not name.startswith("."))


@contextmanager
def stamp(output: Path, inputs: Iterable[Path]) -> Iterator[bool]:
    """Says whether `output` must be made again from these inputs, and records them once it has been."""
    digest = hashlib.sha256()
    for path in sorted(inputs):
        digest.update(bytes(path.relative_to(TOP)) + b"\0" + path.read_bytes())
    record = output / ".made-from"
    stale = not record.exists() or record.read_text() != digest.hexdigest()
    if stale:
        record.unlink(missing_ok=True)
    yield stale
    if stale:
        record.write_text(digest.hexdigest())


def npm(*arguments: str) -> None:
    environment = os.environ | {"PATH": path_with_node(), "npm_config_update_notifier": "false"}
    if subprocess.run(["npm", *arguments], cwd=WIDGET, env=environment, stdout=sys.stderr).returncode:
        sys.exit(f"`npm {' '.join(arguments)}` failed in {WIDGET}.")


@cache
def path_with_node() -> str:
    if shutil.which("npm") and shutil.which("node"):
        recent = f"process.exit(parseInt(process.versions.node) < {OLDEST_NODE} ? 1 : 0)"
        if subprocess.run(["node", "--eval", recent]).returncode == 0:
            return os.environ["PATH"]
    return f"{fetch_programs(TOP / '.tools/node', ['nodejs 24.*'])}{os.pathsep}{os.environ['PATH']}"


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["build", "check"])
    try:
        if parser.parse_args().task == "build":
            build()
        else:
            npm_run("check")
    except AppError as refusal:
        sys.exit(str(refusal))
