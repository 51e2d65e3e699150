"""`deskbell migrate`."""

import asyncio
import sys

from deskbell.cli.runner import run_with_runtime


def migrate() -> None:
    run_with_runtime(lambda _: asyncio.sleep(0))  # every command migrates first
    print("The database is up to date.", file=sys.stderr)
