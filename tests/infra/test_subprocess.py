import asyncio
import os
import resource
import signal
import time

import pytest

from deskbell.infra.errors import TooLarge
from deskbell.infra.subprocess import MAX_CPU_SECONDS, MAX_MEMORY_BYTES, ResourceLimitExceeded, child_process
from deskbell.knowledge.readers.html import read_page


async def test_a_refusal_comes_back_as_itself_and_the_child_goes_on():
    async with child_process() as child:
        with pytest.raises(TooLarge, match="nested"):
            await child.run(read_page, b"<div>" * 1_000)
        assert (await child.run(read_page, b"<h1>Hours</h1>")).title == "Hours"


async def test_too_much_memory_is_a_refusal():
    async with child_process() as child:
        with pytest.raises(ResourceLimitExceeded):
            await child.run(bytes, MAX_MEMORY_BYTES)


async def test_too_much_processor_time_is_a_refusal():
    async with child_process() as child:
        assert await child.run(resource.getrlimit, resource.RLIMIT_CPU) == (MAX_CPU_SECONDS,) * 2
        with pytest.raises(ResourceLimitExceeded):
            await child.run(signal.raise_signal, signal.SIGKILL)  # What the kernel does at that limit.


async def test_a_bug_is_not_blamed_on_the_file():
    async with child_process() as child:
        with pytest.raises(RuntimeError):
            await child.run(divmod, 1, 0)


async def test_a_cancelled_import_ends_its_child():
    with pytest.raises(TimeoutError):
        async with child_process() as child:
            process_id = await child.run(os.getpid)
            await asyncio.wait_for(child.run(time.sleep, 60), 0.01)
    with pytest.raises(ProcessLookupError):
        os.getpgid(process_id)
