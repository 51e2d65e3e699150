"""`deskbell demo`: the whole product on loopback, with sample businesses."""

import os

from litestar import Litestar

from deskbell.api.demo import sites_router
from deskbell.cli.runner import run_with_runtime
from deskbell.cli.serve import application, check_listen_address, check_startup, run_server
from deskbell.database.startup import open_database
from deskbell.demo.businesses import create_sample_businesses
from deskbell.demo.history import create_histories_in_background
from deskbell.infra.settings import load_settings
from deskbell.runtime import Runtime

HOST = "127.0.0.1"


def demo(port: int) -> None:
    address = check_listen_address(HOST, port)
    os.environ.setdefault("DESKBELL_ALLOWED_NETWORKS", HOST)  # The sample product runs here too.
    os.environ.setdefault("DESKBELL_SHOW_SIGNED_LINKS", "on")
    os.environ.setdefault("DESKBELL_RATE_LIMITS", "off")  # Every visitor is the person who is trying it.

    async def prepare(runtime: Runtime) -> str:
        await check_startup(runtime)
        return await create_sample_businesses(runtime)

    with open_database(load_settings(), auto_restart=True):
        link = run_with_runtime(prepare)

        def welcome() -> None:
            print(f"\nDeskbell is running. Press Ctrl+C to stop.\n\n  Sample sites  {address}/")
            print(f"  Dashboard     {link}\n", flush=True)

        def with_samples() -> Litestar:
            app = application([sites_router], create_histories_in_background)
            app.on_startup.append(welcome)
            return app

        run_server(with_samples, HOST, port)
