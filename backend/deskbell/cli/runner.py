"""Runs a command with a migrated database and a runtime."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from deskbell.database.migrations import migrate
from deskbell.database.startup import open_database
from deskbell.infra.logs import configure_logs
from deskbell.infra.settings import Settings, load_settings
from deskbell.runtime import Runtime, open_runtime

T = TypeVar("T")

CLI_ACTOR = "Command line"


def run_with_runtime(command: Callable[[Runtime], Awaitable[T]], settings: Settings | None = None) -> T:
    settings = settings or load_settings()
    configure_logs()

    async def run() -> T:
        await migrate(urls)
        async with open_runtime(settings, urls.app) as runtime:
            return await command(runtime)

    with open_database(settings) as urls:
        return asyncio.run(run())
