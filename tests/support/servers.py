"""Real servers on loopback, inside the test's own event loop."""

import asyncio
import random
import socket
from contextlib import asynccontextmanager, nullcontext, suppress

import uvicorn


def free_socket():
    listener = socket.socket(proto=socket.IPPROTO_TCP)
    listener.bind(("127.0.0.1", 0))
    return listener


def spare_port():
    """For another process to listen on. Below the ports that the system gives to any socket meanwhile."""
    while True:
        with suppress(OSError), socket.socket() as probe:
            probe.bind(("127.0.0.1", port := random.SystemRandom().randrange(12_000, 32_000)))
            return port


@asynccontextmanager
async def serving(app, listener=None):
    """Serves an ASGI app, and yields its address."""
    listener = listener or free_socket()
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
    server.capture_signals = nullcontext
    running = asyncio.create_task(server.serve([listener]))
    while not server.started:
        assert not running.done(), "the server did not start"
        await asyncio.sleep(0.005)
    try:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    finally:
        server.should_exit = True
        await running


async def eventually(probe, seconds=60):
    """The first true result of awaiting `probe()`."""
    async with asyncio.timeout(seconds):
        while True:
            if result := await probe():
                return result
            await asyncio.sleep(0.02)
