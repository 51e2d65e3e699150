"""`deskbell serve` and `deskbell worker`, the commands that keep running."""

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
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from deskbell.app import background_worker, create_app
from deskbell.cli.runner import run_with_runtime
from deskbell.database.startup import open_database
from deskbell.embeddings.loader import preload_models
from deskbell.infra.crypto import installation_secret
from deskbell.infra.errors import BadInput, Unavailable
from deskbell.infra.logs import configure_logs
from deskbell.infra.settings import load_settings
from deskbell.runtime import Runtime, open_runtime

MAX_HEAD_BYTES = 64_000
SHUTDOWN_TIMEOUT_SECONDS = 20


class HeaderLimitProtocol(HttpToolsProtocol):
    _pending_bytes = 0
    """Bytes since the last whole head or piece of body, which also covers the trailers of a chunked body."""

    def data_received(self, data: bytes) -> None:
        self._pending_bytes += len(data)
        super().data_received(data)
        if self._pending_bytes > MAX_HEAD_BYTES and not self.transport.is_closing():
            self._reject()

    def on_headers_complete(self) -> None:
        self._pending_bytes = 0
        if len(self.url) + sum(len(name) + len(value) for name, value in self.headers) > MAX_HEAD_BYTES:
            self._reject()
            raise OverflowError  # Stops the parser.
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._pending_bytes = 0
        super().on_body(body)

    def send_400_response(self, msg: str) -> None:
        if not self.transport.is_closing():
            super().send_400_response(msg)

    def _reject(self) -> None:
        self.send_400_response(f"A request's address and headers can be at most {MAX_HEAD_BYTES // 1000} kB.")


def _on_stop_signal(action: Callable[[], object], *, call_previous: bool) -> None:
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):

        def handle(*arguments: object, previous: object = signal.getsignal(number)) -> None:
            loop.call_soon_threadsafe(action)
            if call_previous and callable(previous):
                previous(*arguments)

        signal.signal(number, handle)


def application(
    more_routes: Sequence[Router] = (),
    background: Callable[[Runtime], AbstractAsyncContextManager[object]] = nullcontext,
) -> Litestar:
    """Builds the app that each of the server's processes runs, with its background worker."""
    settings = load_settings()
    configure_logs()

    @asynccontextmanager
    async def serving() -> AsyncIterator[Runtime]:
        with open_database(settings) as urls:
            async with (
                open_runtime(settings, urls.app) as runtime,
                background_worker(runtime),
                background(runtime),
            ):
                # Uvicorn waits for open requests before it stops, and a stream never ends by itself.
                _on_stop_signal(runtime.live.close, call_previous=True)
                yield runtime

    app = create_app(serving, more_routes)
    app.on_startup.append(_freeze_gc)
    return app


async def _freeze_gc() -> None:
    """Exempts what is loaded by now from garbage collection, which would pause every chat to search it."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


def check_listen_address(host: str, port: int) -> str:
    """Fails early if the port is not free. Returns the server's public URL."""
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
        http=HeaderLimitProtocol,
        forwarded_allow_ips=load_settings().trusted_proxies,
        log_config=None,
        log_level="warning",
        access_log=False,
        server_header=False,
        lifespan="on",
        timeout_graceful_shutdown=SHUTDOWN_TIMEOUT_SECONDS,
        timeout_worker_healthcheck=60,
    )


async def check_startup(runtime: Runtime) -> None:
    from deskbell.knowledge.ranking.calibration import load_calibration  # NumPy is slow to import.

    installation_secret(runtime.settings)
    load_calibration(runtime.settings.embedding_model, runtime.settings.embedding_calibration)


def serve(host: str, port: int, workers: int) -> None:
    if workers < 1:
        raise BadInput("--workers must be at least 1")
    address = check_listen_address(host, port)
    with open_database(load_settings(), auto_restart=True):
        run_with_runtime(check_startup)
        print(f"Starting Deskbell at {address}", file=sys.stderr)
        run_server("deskbell.cli.serve:application", host, port, workers)


def worker() -> None:
    async def until_stopped(runtime: Runtime) -> None:
        await check_startup(runtime)
        stop = asyncio.Event()
        _on_stop_signal(stop.set, call_previous=False)
        async with (
            preload_models(lambda: runtime.embedder, lambda: runtime.knowledge_embedder),
            background_worker(runtime),
        ):
            await stop.wait()

    with open_database(load_settings(), auto_restart=True):
        run_with_runtime(until_stopped)
