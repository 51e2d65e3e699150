"""Runs a function in a child process with CPU and memory limits.

An untrusted file can make a parser take any amount of time and memory, and in a thread it would hold the GIL
against the chats. A child process can be limited and killed, and runs at low priority.
"""

import asyncio
import logging
import os
import pickle
import resource
import signal
import sys
import warnings
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar, TypeVarTuple, cast

from deskbell.infra.errors import AppError

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

MAX_MEMORY_BYTES = 2 * 2**30
MAX_CPU_SECONDS = 120

_LENGTH_BYTES = 8
_LIMIT_SIGNALS = (signal.SIGKILL, signal.SIGXCPU, signal.SIGABRT)


class ResourceLimitExceeded(AppError):
    status = 413


class ChildProcess:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process

    async def run(self, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Returns the function's result, or raises its AppError. Make one call at a time."""
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(pickle.dumps((function, arguments)))
        try:
            length = int.from_bytes(await self._process.stdout.readexactly(_LENGTH_BYTES))
            outcome = pickle.loads(await self._process.stdout.readexactly(length))
        except asyncio.IncompleteReadError:
            if -await self._process.wait() in _LIMIT_SIGNALS:
                raise ResourceLimitExceeded(
                    "Reading it takes too much time or memory. Import a part of it."
                ) from None
            raise RuntimeError("The reading process failed.") from None
        if isinstance(outcome, Exception):
            raise outcome
        return cast(T, outcome)


@asynccontextmanager
async def child_process(max_memory: int = MAX_MEMORY_BYTES) -> AsyncIterator[ChildProcess]:
    pipe = asyncio.subprocess.PIPE
    command = (sys.executable, "-P", "-m", __name__, str(max_memory))
    process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, start_new_session=True)
    try:
        yield ChildProcess(process)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()


def _serve(max_memory: int) -> None:
    os.nice(10)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))
    with suppress(ValueError):  # macOS has no limit on memory.
        resource.setrlimit(resource.RLIMIT_DATA, (max_memory, max_memory))
    # The parsers' complaints quote the file, and do not belong in the operator's log.
    logging.disable()
    warnings.simplefilter("ignore")
    while True:
        try:
            function, arguments = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        try:
            reply = pickle.dumps(function(*arguments))
        except AppError as error:
            reply = pickle.dumps(error)
        except MemoryError:
            os.abort()
        sys.stdout.buffer.write(len(reply).to_bytes(_LENGTH_BYTES) + reply)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve(int(sys.argv[1]))
