"""A real worker that is killed between the last write of a plan and its record."""

import asyncio
import os
import signal
import sys

from deskbell.copilot.jobs import RUN_PLAN
from deskbell.copilot.plans import runner
from deskbell.infra.settings import Settings
from deskbell.jobs.worker import run_worker
from deskbell.runtime import open_runtime

save_plan = runner.save_plan


async def save_or_die(tx, plan):
    if plan.steps[-1].status == "done":
        os.kill(os.getpid(), signal.SIGKILL)
    return await save_plan(tx, plan)


async def main(data_dir, database_url):
    async with asyncio.timeout(100), open_runtime(Settings(data_dir=data_dir), database_url) as runtime:
        await run_worker(runtime, [RUN_PLAN], [], asyncio.Event())


runner.save_plan = save_or_die
asyncio.run(main(*sys.argv[1:]))
