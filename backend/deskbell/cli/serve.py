"""The commands that keep running: the server and the worker."""

import asyncio
import gc
import os
import signal
import socket
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext

import uvicorn
from litestar import Litestar, Router

from deskbell.app import create_app, running_jobs
from deskbell.cli.http_protocol import LimitedProtocol
from deskbell.cli.running import run_with_runtime
from deskbell.infra.errors import BadInput, Unavailable
from deskbell.infra.logs import configure_logs
from deskbell.infra.model_loading import loading_models
from deskbell.infra.postgres import open_database
from deskbell.infra.runtime import Runtime, open_runtime
from deskbell.infra.sealing import installation_secret
from deskbell.infra.settings import load_settings

STOP_SECONDS = 20


def _on_stop_signal(action: Callable[[], object], *, then_as_before: bool) -> None:
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):

        def handle(*arguments: object, before: object = signal.getsignal(number)) -> None:
            loop.call_soon_threadsafe(action)
            if then_as_before and callable(before):
                before(*arguments)

        signal.signal(number, handle)


def application(
    more_routes: Sequence[Router] = (),
    beside: Callable[[Runtime], AbstractAsyncContextManager[object]] = nullcontext,
) -> Litestar:
    """What each of the server's processes runs."""
    settings = load_settings()
    configure_logs()

    @asynccontextmanager
    async def serving() -> AsyncIterator[Runtime]:
        with open_database(settings) as urls:
            async with open_runtime(settings, urls.app) as runtime, running_jobs(runtime), beside(runtime):
                # Uvicorn waits for open requests before it stops, and a stream never ends by itself.
                _on_stop_signal(runtime.live.close, then_as_before=True)
                yield runtime

    app = create_app(serving, more_routes)
    app.on_startup.append(_settle_memory)
    return app


async def _settle_memory() -> None:
    """What is loaded by now stays for good. Full collections would pause every chat to go through it."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


def claim_address(host: str, port: int) -> str:
    """Refuses a port that cannot be had before anything slow has begun. Returns the server's address."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise Unavailable(f"cannot listen on {host} port {port}: {error}") from None
    reachable = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return os.environ.setdefault("DESKBELL_PUBLIC_URL", f"http://{reachable}:{port}")


def run_server(factory: str | Callable[[], Litestar], host: str, port: int, workers: int = 1) -> None:
    uvicorn.run(
        factory,
        factory=True,
        host=host,
        port=port,
        workers=workers,
        http=LimitedProtocol,
        forwarded_allow_ips=load_settings().trusted_proxies,
        log_config=None,
        log_level="warning",
        access_log=False,
        server_header=False,
        lifespan="on",
        timeout_graceful_shutdown=STOP_SECONDS,
        timeout_worker_healthcheck=60,
    )


async def get_ready(runtime: Runtime) -> None:
    from deskbell.knowledge.ranking.calibration import calibration_for  # NumPy is slow to import.

    installation_secret(runtime.settings)
    calibration_for(runtime.settings.embedding_model, runtime.settings.embedding_calibration)


def serve(host: str, port: int, workers: int) -> None:
    if workers < 1:
        raise BadInput("--workers must be at least 1")
    address = claim_address(host, port)
    with open_database(load_settings(), revive=True):
        run_with_runtime(get_ready)
        print(f"Starting Deskbell at {address}", file=sys.stderr)
        run_server("deskbell.cli.serve:application", host, port, workers)


def worker() -> None:
    async def until_stopped(runtime: Runtime) -> None:
        await get_ready(runtime)
        stop = asyncio.Event()
        _on_stop_signal(stop.set, then_as_before=False)
        async with (
            loading_models(lambda: runtime.embedder, lambda: runtime.knowledge_embedder),
            running_jobs(runtime),
        ):
            await stop.wait()

    with open_database(load_settings(), revive=True):
        run_with_runtime(until_stopped)
