"""Deskbell itself, served inside the test's own event loop."""

from contextlib import asynccontextmanager, nullcontext

import httpx
from msgspec.structs import replace

from deskbell.app import create_app
from deskbell.database.migrations import migrate
from deskbell.runtime import open_runtime
from tests.support.servers import free_socket, serving

# A busy machine must not look like a slow service. Tests of a deadline set their own.
PATIENT = {"model_read_seconds": 60, "model_write_seconds": 60, "copilot_seconds": 120, "stripe_seconds": 60}


@asynccontextmanager
async def running_app(settings, urls):
    await migrate(urls)
    listener = free_socket()
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    settings = replace(settings, public_url=address, rate_limits="off", mail_per_second=1000, **PATIENT)
    async with open_runtime(settings, urls.app) as runtime:
        app = create_app(lambda: nullcontext(runtime))
        async with serving(app, listener):
            yield app
            runtime.live.close()


def client_for(app):
    return httpx.AsyncClient(base_url=app.state.runtime.settings.public_url, timeout=180, trust_env=False)
