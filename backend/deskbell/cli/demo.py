"""`deskbell demo`: the whole product on loopback, with sample businesses."""

import os

from litestar import Litestar

from deskbell.api import samples
from deskbell.cli.running import run_with_runtime
from deskbell.cli.serve import application, claim_address, get_ready, run_server
from deskbell.infra.postgres import open_database
from deskbell.infra.runtime import Runtime
from deskbell.infra.settings import load_settings
from deskbell.setup.demo import add_samples
from deskbell.setup.demo_history import adding_histories

HOST = "127.0.0.1"


def demo(port: int) -> None:
    address = claim_address(HOST, port)
    os.environ.setdefault("DESKBELL_ALLOWED_NETWORKS", HOST)  # The sample product runs here too.
    os.environ.setdefault("DESKBELL_SHOW_SIGNED_LINKS", "on")
    os.environ.setdefault("DESKBELL_RATE_LIMITS", "off")  # Every visitor is the person who is trying it.

    async def prepare(runtime: Runtime) -> str:
        await get_ready(runtime)
        return await add_samples(runtime)

    with open_database(load_settings(), revive=True):
        link = run_with_runtime(prepare)

        def welcome() -> None:
            print(f"\nDeskbell is running. Press Ctrl+C to stop.\n\n  Sample sites  {address}/")
            print(f"  Dashboard     {link}\n", flush=True)

        def with_samples() -> Litestar:
            app = application([samples.router], adding_histories)
            app.on_startup.append(welcome)
            return app

        run_server(with_samples, HOST, port)
